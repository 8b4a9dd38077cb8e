package when

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/cronexpr"
)

// calendar finds the days and times that a cron expression names, on a clock
// that never changes. Its library has a crontab's numbers for the weekdays.
type calendar struct{ expression *cronexpr.Expression }

// next is zero when there are no more.
func (c calendar) next(wall time.Time) time.Time { return c.expression.Next(wall) }

var named = map[string]string{
	"@HOURLY": "0 * * * *", "@DAILY": "0 0 * * *", "@MIDNIGHT": "0 0 * * *", "@WEEKLY": "0 0 * * 0",
	"@MONTHLY": "0 0 1 * *", "@YEARLY": "0 0 1 1 *", "@ANNUALLY": "0 0 1 1 *",
}

var errBothDays = errors.New("it sets both the day of the month and the day of the week, which Scheduler cannot do. Make two schedules, or name a month's first Monday as MON#1")

func (r *Rule) readCrontab(text string) error {
	text = strings.ToUpper(text)
	f := strings.Fields(cmp.Or(named[text], text))
	if len(f) != 5 {
		return errors.New("it is not a known form. " + forms)
	}
	return r.build(f[0], f[1], f[2], f[3], f[4], "*", crontabWeekdays)
}

func (r *Rule) readCron(text string) error {
	f := strings.Fields(strings.ToUpper(text))
	if len(f) != 6 {
		return errors.New("cron() takes six fields: minute, hour, day of the month, month, day of the week (Sunday is 1) and year. Write five-field cron without cron()")
	}
	return r.build(f[0], f[1], f[2], f[3], f[4], f[5], weekdays)
}

// build writes the fields out in one plain spelling, so that Scheduler cannot
// read them otherwise than the calendar does.
func (r *Rule) build(minute, hour, day, month, weekday, year string, week field) error {
	var problems [6]error
	minute, problems[0] = minutes.plain(minute)
	hour, problems[1] = hours.plain(hour)
	day, problems[2] = dayOfMonth(day)
	month, problems[3] = months.plain(month)
	days, err := dayOfWeek(weekday, week)
	problems[4] = err
	year, problems[5] = years.plain(year)
	if err := cmp.Or(problems[:]...); err != nil {
		return err
	}
	expression, err := cronexpr.Parse(strings.Join([]string{minute, hour, day, month, days.crontab, year}, " "))
	if err != nil {
		return fmt.Errorf("%w. %s", err, forms)
	}
	switch {
	case days.scheduler == "*":
		days.scheduler = "?"
	case day == "*":
		day = "?"
	default:
		return errBothDays
	}
	r.cron = &calendar{expression}
	r.Expression = "cron(" + strings.Join([]string{minute, hour, day, month, days.scheduler, year}, " ") + ")"
	return nil
}

func dayOfMonth(text string) (string, error) {
	if near, weekday := strings.CutSuffix(text, "W"); weekday {
		if n, ok := days.value(near); ok {
			return strconv.Itoa(n) + "W", nil
		}
	}
	switch text {
	case "L", "LW":
		return text, nil
	case "?":
		return "*", nil
	}
	return days.plain(text)
}

// weekdaysAs is the day of the week in both dialects.
type weekdaysAs struct{ scheduler, crontab string }

func dayOfWeek(text string, week field) (weekdaysAs, error) {
	fromSunday := func(n int) int { return (n - week.least) % 7 }
	switch text {
	case "?":
		text = "*"
	case "L":
		text = "SAT"
	}
	for _, suffix := range []string{"L", "#1", "#2", "#3", "#4", "#5"} {
		if day, found := strings.CutSuffix(text, suffix); found {
			if n, ok := week.value(day); ok {
				return weekdaysAs{strconv.Itoa(fromSunday(n)+1) + suffix, strconv.Itoa(fromSunday(n)) + suffix}, nil
			}
		}
	}
	values, err := week.values(text)
	for i, n := range values {
		values[i] = fromSunday(n)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	return weekdaysAs{
		scheduler: weekdays.write(values, func(n int) string { return weekdayNames[n][:3] }),
		crontab:   weekdays.write(values, strconv.Itoa),
	}, err
}
