/* Writes and reads one sightline_command. One table of members serves both directions. */
#ifndef SL_RECORD_COMMAND_CODEC_H
#define SL_RECORD_COMMAND_CODEC_H

#include "base/byte_reader.h"
#include "save/byte_writer.h"

#include <sightline/recording.h>

/* Returns a command of that kind, with the default options if it has any. */
sightline_command sl_command_of_kind(sightline_command_kind kind);

/* Returns the SIGHTLINE_SET_ bits of the options in which two commands of one kind differ. */
uint32_t sl_commands_differing_fields(const sightline_command *a, const sightline_command *b);

/* Writes the command's kind plus one, so that a 0 can end a list, and then its members. Of the
 * options that have a SIGHTLINE_SET_ bit, only those of `fields` are written. */
void sl_command_write(sl_writer *out, const sightline_command *command);

/* Reads a command from untrusted bytes. Returns false at the end of the list, or if the reader
 * fails. The call that applies the command checks the ranges of its values. */
bool sl_command_read(sl_reader *in, sightline_command *command);

#endif
