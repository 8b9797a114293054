global using Sightline.Interop;
global using static Sightline.Interop.Arguments;
