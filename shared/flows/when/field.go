package when

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// field is one position of a cron expression.
type field struct {
	name        string
	least, most int
	// words are the names of the values from least on. Three letters or more stand for one.
	words []string
}

var (
	weekdayNames = strings.Fields("SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY")

	minutes  = field{name: "minute", most: 59}
	hours    = field{name: "hour", most: 23}
	days     = field{name: "day of the month", least: 1, most: 31}
	months   = field{name: "month", least: 1, most: 12, words: strings.Fields("JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER")}
	weekdays = field{name: "day of the week", least: 1, most: 7, words: weekdayNames}
	years    = field{name: "year", least: 1970, most: 2099}
	// crontabWeekdays has Sunday as both 0 and 7, where Scheduler has it as 1.
	crontabWeekdays = field{name: "day of the week", most: 7, words: weekdayNames}
)

func (f field) value(text string) (int, bool) {
	if i := slices.IndexFunc(f.words, func(word string) bool { return len(text) >= 3 && strings.HasPrefix(word, text) }); i >= 0 {
		return f.least + i, true
	}
	n, err := strconv.ParseUint(text, 10, 16)
	return int(n), err == nil && f.least <= int(n) && int(n) <= f.most
}

// values lists, in order, what a list of values, ranges and steps stands for.
func (f field) values(text string) ([]int, error) {
	var all []int
	for part := range strings.SplitSeq(text, ",") {
		some, ok := f.part(part)
		if !ok {
			accepts := fmt.Sprintf("%d to %d", f.least, f.most)
			if f.words != nil {
				accepts += fmt.Sprintf(" or %.3s to %.3s", f.words[0], f.words[len(f.words)-1])
			}
			return nil, fmt.Errorf("the %s cannot be %q. It takes %s, with * , - and a /step within that range", f.name, part, accepts)
		}
		all = append(all, some...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// part lets a range wrap round, as 22-2 does.
func (f field) part(text string) (values []int, ok bool) {
	span, stepText, stepped := strings.Cut(text, "/")
	size, step := f.most-f.least+1, 1
	if stepped {
		if step, ok = (field{least: 1, most: size}).value(stepText); !ok {
			return nil, false
		}
	}
	from, to := f.least, f.most
	if span != "*" {
		first, last, ranged := strings.Cut(span, "-")
		if from, ok = f.value(first); !ok {
			return nil, false
		}
		if ranged {
			to, ok = f.value(last)
		} else if !stepped {
			to = from
		}
		if !ok || to < from && (stepped || f.name == years.name) {
			return nil, false
		}
	}
	if to < from {
		to += size
	}
	for n := from; n <= to; n += step {
		values = append(values, f.least+(n-f.least)%size)
	}
	return values, true
}

// write spells values with only the lists and ranges that every cron reads alike.
func (f field) write(values []int, spell func(int) string) string {
	if len(values) == f.most-f.least+1 {
		return "*"
	}
	var parts []string
	for len(values) > 0 {
		run := 1
		for run < len(values) && values[run] == values[0]+run {
			run++
		}
		part := spell(values[0])
		if run > 1 {
			part += "-" + spell(values[run-1])
		}
		parts, values = append(parts, part), values[run:]
	}
	return strings.Join(parts, ",")
}

// plain is the field as write spells it, in numbers.
func (f field) plain(text string) (string, error) {
	values, err := f.values(text)
	return f.write(values, strconv.Itoa), err
}
