package when

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

var (
	reference = regexp.MustCompile(`\$?\$\{ *(?i:run)\.[^}]{0,40}\}?`)
	date      = regexp.MustCompile(`^\$\{run\.date(?:([+-]\d{1,4})([dw]))?\}$`)
	month     = regexp.MustCompile(`^\$\{run\.month(?:([+-]\d{1,3})m)?\}$`)
)

// Dates replaces ${run.date} with the day of at, as 2030-01-31, and ${run.date-1d}
// or ${run.date+2w} with one that many days or weeks away. ${run.month} and ${run.month-1m} give
// a month, as 2030-01. $${run. stands for a literal ${run. and all other text stays as it is.
func Dates(text string, at time.Time) (string, error) {
	var problem error
	filled := reference.ReplaceAllStringFunc(text, func(found string) string {
		if found[1] == '$' {
			return found[1:]
		}
		if parts := month.FindStringSubmatch(found); parts != nil {
			offset, _ := strconv.Atoi(parts[1]) // No offset is zero.
			return time.Date(at.Year(), at.Month()+time.Month(offset), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
		}
		parts := date.FindStringSubmatch(found)
		if parts == nil {
			problem = fmt.Errorf("%q is not known. Use ${run.date}, or an offset in days or weeks such as ${run.date-1d} or ${run.date+2w}; or ${run.month} or ${run.month-1m}", found)
			return found
		}
		offset, _ := strconv.Atoi(parts[1]) // No offset is zero.
		if parts[2] == "w" {
			offset *= 7
		}
		return wallClock(at).AddDate(0, 0, offset).Format(time.DateOnly)
	})
	return filled, problem
}
