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
)

// Dates replaces ${run.date} with the day of at, as 2030-01-31, and ${run.date-1d}
// or ${run.date+2w} with one that many days or weeks away. $${run. stands for a
// literal ${run. and all other text stays as it is.
func Dates(text string, at time.Time) (string, error) {
	var problem error
	filled := reference.ReplaceAllStringFunc(text, func(found string) string {
		if found[1] == '$' {
			return found[1:]
		}
		parts := date.FindStringSubmatch(found)
		if parts == nil {
			problem = fmt.Errorf("%q is not known. Use ${run.date}, or an offset in days or weeks such as ${run.date-1d} or ${run.date+2w}", found)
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
