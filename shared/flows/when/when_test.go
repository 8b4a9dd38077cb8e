package when_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/flows/when"
)

func rule(t testing.TB, text, zoneName string) when.Rule {
	t.Helper()
	zone, err := when.Zone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	r, err := when.Parse(text, zone)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}

func moment(t testing.TB, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestSchedulersForm(t *testing.T) {
	for text, want := range map[string]string{
		"0 8 * * 1-5":                   "cron(0 8 ? * MON-FRI *)",
		" 00\t08 * *  mon-fri\r\n":      "cron(0 8 ? * MON-FRI *)",
		"0 8 * * 0":                     "cron(0 8 ? * SUN *)",
		"0 8 * * 7":                     "cron(0 8 ? * SUN *)",
		"0 8 * * 5-7":                   "cron(0 8 ? * SUN,FRI-SAT *)",
		"0 8 * * FRI-MON":               "cron(0 8 ? * SUN-MON,FRI-SAT *)",
		"0 8 * * */2":                   "cron(0 8 ? * SUN,TUE,THU,SAT *)",
		"0 8 * * 0-6":                   "cron(0 8 * * ? *)",
		"0 8 * * 1#1":                   "cron(0 8 ? * 2#1 *)",
		"0 8 * * 5L":                    "cron(0 8 ? * 6L *)",
		"*/15 22-1 1,15 jan-mar *":      "cron(0,15,30,45 0-1,22-23 1,15 1-3 ? *)",
		"* * * * *":                     "cron(* * * * ? *)",
		"@Weekly":                       "cron(0 0 ? * SUN *)",
		"cron(0 8 ? * 2-6 *)":           "cron(0 8 ? * MON-FRI *)",
		"CRON (5/20 8 * * * *)":         "cron(5,25,45 8 * * ? *)",
		"cron(15 10 ? * 6L 2030-2031)":  "cron(15 10 ? * 6L 2030-2031)",
		"cron(0 8 3w * ? *)":            "cron(0 8 3W * ? *)",
		"rate(1 hours)":                 "rate(1 hour)",
		"Rate( 15 Minute )":             "rate(15 minutes)",
		"at(2030-01-31 08:00)":          "at(2030-01-31T08:00:00)",
		"at(2030-01-31t08:00:05.25000)": "at(2030-01-31T08:00:05)",
	} {
		if got := rule(t, text, "").Expression; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	zone, _ := when.Zone("Europe/Berlin")
	for text, want := range map[string]string{
		"":                            "five-field cron such as",
		"every day at 8":              "five-field cron such as",
		"0 0 8 * * *":                 "five-field cron such as",
		"cron(0 8 * * *)":             "six fields",
		"60 8 * * *":                  `minute cannot be "60"`,
		"0 8,24 * * *":                `hour cannot be "24"`,
		"*/90 * * * *":                `minute cannot be "*/90"`,
		"*/0 * * * *":                 `minute cannot be "*/0"`,
		"0 8 0 * *":                   "day of the month cannot",
		"0 8 * 13 *":                  "JAN to DEC",
		"0 8 * * 8":                   "0 to 7",
		"cron(0 8 ? * 0 *)":           "1 to 7",
		"cron(0 8 ? * 3#1,6#3 *)":     "day of the week cannot",
		"cron(0 8 * * ? 2031-2030)":   "year cannot",
		"0 8 1 * MON":                 "both the day of the month and the day of the week",
		"rate(0 minutes)":             "from 1 minute",
		"rate(999999999 days)":        "366 days",
		"rate(30 seconds)":            "minutes, hours or days",
		"at(2030-02-30T08:00:00)":     "real date",
		"at(2030-01-31T08:00:00Z)":    "no offset",
		"at(2030-03-31T02:30:00)":     "skip that time",
		strings.Repeat("1,", 1<<20):   "longer than 256",
		"*/2 */2 */2 */2 * extra one": "five-field cron such as",
	} {
		if _, err := when.Parse(text, zone); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	for _, name := range []string{"Local", "EST", "+02:00", "Mars/Base", "../../etc/passwd", "Europe"} {
		if _, err := when.Zone(name); err == nil {
			t.Errorf("the zone %q passed", name)
		}
	}
}

func TestNextTimes(t *testing.T) {
	for _, c := range []struct{ name, text, zone, after, want string }{
		{"08:00 stays 08:00 in spring", "0 8 * * *", "America/New_York", "2030-03-09T00:00:00Z",
			"2030-03-09T08:00:00-05:00 2030-03-10T08:00:00-04:00 2030-03-11T08:00:00-04:00"},
		{"and in autumn", "0 8 * * MON-FRI", "Europe/Berlin", "2030-10-25T00:00:00Z",
			"2030-10-25T08:00:00+02:00 2030-10-28T08:00:00+01:00 2030-10-29T08:00:00+01:00"},
		{"a skipped time does not fire", "cron(30 2 * * ? *)", "America/Los_Angeles", "2030-03-09T00:00:00Z",
			"2030-03-09T02:30:00-08:00 2030-03-11T02:30:00-07:00 2030-03-12T02:30:00-07:00"},
		{"a repeated time fires once, west", "30 1 * * *", "America/New_York", "2030-11-02T00:00:00Z",
			"2030-11-02T01:30:00-04:00 2030-11-03T01:30:00-04:00 2030-11-04T01:30:00-05:00"},
		{"and east", "30 2 * * *", "Europe/Berlin", "2030-10-26T00:00:00Z",
			"2030-10-26T02:30:00+02:00 2030-10-27T02:30:00+02:00 2030-10-28T02:30:00+01:00"},
		{"asked within the repeated hour", "*/30 * * * *", "Europe/Berlin", "2030-10-27T02:10:00+01:00",
			"2030-10-27T03:00:00+01:00 2030-10-27T03:30:00+01:00 2030-10-27T04:00:00+01:00"},
		{"a change of half an hour", "15 2 * * *", "Australia/Lord_Howe", "2030-10-04T00:00:00Z",
			"2030-10-05T02:15:00+10:30 2030-10-07T02:15:00+11:00 2030-10-08T02:15:00+11:00"},
		{"a rate's day is 24 hours", "rate(1 day)", "Europe/Berlin", "2030-03-30T07:00:00Z",
			"2030-03-31T09:00:00+02:00 2030-04-01T09:00:00+02:00 2030-04-02T09:00:00+02:00"},
		{"once, at the first of two", "at(2030-10-27T02:30:00)", "Europe/Berlin", "2030-01-01T00:00:00Z", "2030-10-27T02:30:00+02:00"},
		{"once, and past", "at(2030-01-01T00:00:00)", "", "2030-01-01T00:00:00Z", ""},
		{"the last day", "0 0 L * *", "", "2032-01-31T00:00:00Z", "2032-02-29T00:00:00Z 2032-03-31T00:00:00Z 2032-04-30T00:00:00Z"},
		{"the nearest weekday stays in its month", "0 0 1W * *", "", "2030-05-15T00:00:00Z", "2030-06-03T00:00:00Z 2030-07-01T00:00:00Z 2030-08-01T00:00:00Z"},
		{"the last Friday, until the year ends", "cron(15 10 ? * 6L 2030)", "", "2030-11-01T00:00:00Z", "2030-11-29T10:15:00Z 2030-12-27T10:15:00Z"},
		{"the second Tuesday", "cron(0 0 ? * 3#2 *)", "", "2030-01-01T00:00:00Z", "2030-01-08T00:00:00Z 2030-02-12T00:00:00Z 2030-03-12T00:00:00Z"},
		{"leap days", "0 0 29 2 *", "", "2030-01-01T00:00:00Z", "2032-02-29T00:00:00Z 2036-02-29T00:00:00Z 2040-02-29T00:00:00Z"},
		{"never", "0 0 30 2 *", "", "2030-01-01T00:00:00Z", ""},
	} {
		r := rule(t, c.text, c.zone)
		r.Start = moment(t, "2030-03-29T07:00:00Z")
		var got []string
		for _, at := range r.Upcoming(moment(t, c.after), 3) {
			got = append(got, at.Format(time.RFC3339))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

// The reference watches a zone's clock minute by minute, through a change.
func TestNextAgreesWithWatchingTheClock(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 3))
	some := func(least, most, count int) (values []int, text string) {
		for range count {
			values = append(values, least+random.IntN(most-least+1))
		}
		return values, strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
	}
	zones := []string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Pacific/Auckland", "America/Havana"}
	for range 120 {
		minutes, m := some(0, 59, 2)
		hours, h := some(0, 3, 3)
		weekdays, w := some(0, 6, 6)
		hours = append(hours, 23)
		text := fmt.Sprintf("%s %s,23 * * %s", m, h, w)
		r := rule(t, text, zones[random.IntN(len(zones))])
		_, change := time.Date(2030, time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, r.Zone).ZoneBounds()
		from := change.Add(-30 * time.Hour)

		var want []time.Time
		seen := map[string]bool{}
		for at := from.Add(time.Minute); at.Before(change.Add(30 * time.Hour)); at = at.Add(time.Minute) {
			if slices.Contains(minutes, at.Minute()) && slices.Contains(hours, at.Hour()) && slices.Contains(weekdays, int(at.Weekday())) && !seen[at.Format(time.DateTime)] {
				seen[at.Format(time.DateTime)], want = true, append(want, at)
			}
		}
		for _, form := range []string{text, r.Expression} {
			if got := rule(t, form, r.Zone.String()).Upcoming(from, len(want)); !slices.EqualFunc(got, want, time.Time.Equal) {
				t.Fatalf("%s in %s:\n got %v\nwant %v", form, r.Zone, got, want)
			}
		}
	}
}

func TestDates(t *testing.T) {
	// In UTC it is still 31 March, and the day before had 23 hours.
	zone, _ := when.Zone("Europe/Berlin")
	at := time.Date(2030, 4, 1, 0, 30, 0, 0, zone)
	for text, want := range map[string]string{
		"${run.date}":                      "2030-04-01",
		"${run.month} ${run.month-4m}":     "2030-04 2029-12",
		"${run.date-1d}..${run.date+2w}":   "2030-03-31..2030-04-15",
		"$${run.date} ${other} $5 $${run}": "${run.date} ${other} $5 $${run}",
	} {
		if got, err := when.Dates(text, at); got != want || err != nil {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"${run.time}", "${run.month-1d}", "${run.date-1}", "${run.date - 1d}", "${run.date", "${ run.date }", "${RUN.DATE}", "${run.date-99999d}"} {
		if _, err := when.Dates(text, at); err == nil {
			t.Errorf("%s passed", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"*/5 22-2 L * *", "cron(0 8 ? 2 2#5 2030/2)", "cron(0 8 31W * ? *)", "0 0 LW * ?", "rate(5 days)", "at(2030-01-31T08:00)"} {
		f.Add(seed)
	}
	zone, _ := when.Zone("America/New_York")
	from := time.Date(2030, 3, 9, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := when.Parse(text, zone)
		if err != nil {
			return
		}
		again, err := when.Parse(r.Expression, zone)
		if err != nil || again.Expression != r.Expression {
			t.Fatalf("%s became %s, then %s: %v", text, r.Expression, again.Expression, err)
		}
		r.Start, again.Start = from, from
		times := r.Upcoming(from, 3)
		if !slices.IsSortedFunc(times, time.Time.Compare) || !slices.EqualFunc(times, again.Upcoming(from, 3), time.Time.Equal) {
			t.Fatalf("%s fires at %v", text, times)
		}
	})
}

func BenchmarkNextThree(b *testing.B) {
	for b.Loop() {
		rule(b, "0 8 * * MON-FRI", "Europe/Berlin").Upcoming(time.Now(), 3)
	}
}
