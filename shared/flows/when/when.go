// Package when reads a schedule's timing and says when it fires, by the rules of
// EventBridge Scheduler.
package when

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// maxLength is Scheduler's limit on an expression.
	maxLength = 256
	maxRate   = 366 * 24 * time.Hour
	atLayout  = "2006-01-02T15:04:05"

	forms = `Use five-field cron such as "0 8 * * MON-FRI", cron(0 8 ? * MON-FRI *), rate(2 hours) or at(2030-01-31T08:00:00)`
)

// Rule is a timing in a time zone. It is not safe for concurrent use.
type Rule struct {
	// Expression is the timing as Scheduler takes it.
	Expression string
	Zone       *time.Location
	// Every is a rate's interval, and zero for any other rule.
	Every time.Duration
	// Start is a rate's first firing, which its user must set.
	Start time.Time

	once time.Time
	cron *calendar
}

var (
	wrapped = regexp.MustCompile(`(?i)^(cron|rate|at) ?\((.*)\)$`)
	rate    = regexp.MustCompile(`(?i)^(\d{1,9}) ?([a-z]+)$`)
	units   = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}
	// unitNames leaves out m, which could be a month.
	unitNames = map[string]string{"min": "minute", "h": "hour", "hr": "hour", "d": "day"}
	// punctuation is what a word processor makes of a hyphen, and a writer of a list.
	punctuation = strings.NewReplacer("–", "-", "‑", "-", ", ", ",")
)

// Parse takes cron(), rate(), at(), or the five fields or the @name of a crontab.
// Its error says what is wrong and what would be right.
func Parse(text string, zone *time.Location) (Rule, error) {
	if len(text) > maxLength {
		return Rule{}, fmt.Errorf("it is longer than %d characters", maxLength)
	}
	text = strings.Trim(punctuation.Replace(strings.Join(strings.Fields(text), " ")), "\"'` ")
	var kind string
	if parts := wrapped.FindStringSubmatch(text); parts != nil {
		kind, text = strings.ToLower(parts[1]), strings.TrimSpace(parts[2])
	}
	r := Rule{Zone: zone}
	var err error
	switch kind {
	case "rate":
		err = r.readRate(text)
	case "at":
		err = r.readAt(text)
	case "cron":
		err = r.readCron(text)
	default:
		err = r.readCrontab(text)
	}
	if err == nil && len(r.Expression) > maxLength {
		err = fmt.Errorf("in Scheduler's form it is longer than %d characters. Use ranges in place of lists", maxLength)
	}
	return r, err
}

func (r *Rule) readRate(text string) error {
	parts := rate.FindStringSubmatch(text)
	var count int
	var unit string
	if parts != nil {
		count, _ = strconv.Atoi(parts[1]) // The pattern holds it to nine digits.
		unit = strings.TrimSuffix(strings.ToLower(parts[2]), "s")
	}
	if unit = cmp.Or(unitNames[unit], unit); unit == "week" {
		count, unit = 7*count, "day"
	}
	if units[unit] == 0 {
		return errors.New("rate() takes a whole number of minutes, hours or days, such as rate(15 minutes)")
	}
	if count < 1 || count > int(maxRate/units[unit]) {
		return errors.New("a rate is from 1 minute to 366 days")
	}
	r.Every = time.Duration(count) * units[unit]
	if count > 1 {
		unit += "s"
	}
	r.Expression = fmt.Sprintf("rate(%d %s)", count, unit)
	return nil
}

func (r *Rule) readAt(text string) error {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	if strings.Count(text, ":") == 1 {
		text += ":00"
	}
	wall, err := time.Parse(atLayout, text)
	if err != nil {
		return errors.New("at() takes a real date and time with no offset or Z, such as at(2030-01-31T08:00:00). The zone goes in timezone")
	}
	wall = wall.Truncate(time.Second)
	var exists bool
	if r.once, exists = instant(wall, r.Zone); !exists {
		return fmt.Errorf("the clocks of %s skip that time. Choose one before or after the change", r.Zone)
	}
	r.Expression = "at(" + wall.Format(atLayout) + ")"
	return nil
}

// Once reports whether the rule is an at().
func (r Rule) Once() bool { return r.Every == 0 && r.cron == nil }

// Next is the first firing later than after, in the rule's zone, if there is one.
// A cron time that daylight saving skips does not fire, and one that it repeats
// fires the first time. A rate ignores the clocks.
func (r Rule) Next(after time.Time) (time.Time, bool) {
	switch {
	case r.Once():
		return r.once, r.once.After(after)
	case r.Every > 0 && after.Before(r.Start):
		return r.Start.In(r.Zone), true
	case r.Every > 0:
		return r.Start.Add(after.Sub(r.Start).Truncate(r.Every) + r.Every).In(r.Zone), true
	}
	for wall := r.cron.next(wallClock(after.In(r.Zone))); !wall.IsZero(); wall = r.cron.next(wall) {
		if at, exists := instant(wall, r.Zone); exists && at.After(after) {
			return at, true
		}
	}
	return time.Time{}, false
}

// Upcoming lists the next firings, at most count of them.
func (r Rule) Upcoming(after time.Time, count int) []time.Time {
	times := make([]time.Time, 0, count)
	for range count {
		next, found := r.Next(after)
		if !found {
			break
		}
		times, after = append(times, next), next
	}
	return times
}
