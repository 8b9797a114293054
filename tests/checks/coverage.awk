# Sums gcov's listings, whose lines are "COUNT:NUMBER:TEXT", and writes the lines that never ran
# to the file `report`. A line of a header has run if it did in any source file.
BEGIN { FS = ":" }

$2 == 0 && $3 == "Source" { file = $4 }

$2 > 0 && $1 ~ /[0-9#=]/ {
    place = file ":" ($2 + 0)
    if (!(place in text)) {
        order[++lines] = place
        text[place] = substr($0, length($1 $2) + 3)
    }
    if ($1 ~ /[0-9]/) {
        ran[place] = 1
    }
}

END {
    printf "" >report
    for (i = 1; i <= lines; i++) {
        split(order[i], part, "/")
        folder = part[1] "/" part[2]
        if (!(folder in total)) {
            folders[++count] = folder
        }
        total[folder]++
        if (order[i] in ran) {
            reached[folder]++
            all_reached++
        } else {
            print order[i] ":" text[order[i]] >report
        }
    }
    for (i = 1; i <= count; i++) {
        folder = folders[i]
        printf "%-20s %5.1f%% of %d lines\n", folder, 100 * reached[folder] / total[folder], total[folder]
    }
    percent = lines ? 100 * all_reached / lines : 0
    printf "%-20s %5.1f%% of %d lines; the rest are in %s\n", "the library", percent, lines, report
    exit percent < wanted
}
