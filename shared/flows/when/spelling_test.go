package when_test

import (
	"os"
	"strings"
	"testing"

	"selenium-flow/shared/flows/when"
)

func TestAZoneIsAnsweredAsIANASpellsIt(t *testing.T) {
	spellings := map[string]string{
		"europe/berlin": "Europe/Berlin", "america/port_of_spain": "America/Port_of_Spain", "etc/gmt+5": "Etc/GMT+5",
		"utc": "UTC", " ": "UTC", " America / New York\r\n": "America/New_York", "america/port-au-prince": "America/Port-au-Prince",
		"us/eastern": "US/Eastern", "japan": "Japan", "gmt": "GMT", "asia/calcutta": "Asia/Calcutta",
	}
	names, err := os.ReadFile("zones.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(names)) {
		if strings.Contains(name, "/") {
			spellings[name], spellings[strings.ToUpper(name)], spellings[strings.ToLower(strings.ReplaceAll(name, "_", " "))] = name, name, name
		}
	}
	for given, want := range spellings {
		if zone, err := when.Zone(given); err != nil || zone.String() != want {
			t.Errorf("%q gives %v, %v; want %s", given, zone, err, want)
		}
	}
}

func TestAnUnknownZoneNamesTheNearest(t *testing.T) {
	for given, want := range map[string]string{
		"Europe/Berln": "Europe/Berlin", "berlin": "Europe/Berlin", "Europa/Berlin": "Europe/Berlin", "new york": "America/New_York",
		"America/NewYork": "America/New_York", "America/Buenos-Aires": "America/Buenos_Aires", "Europe/Tokyo": "Asia/Tokyo",
		"est": "America/New_York", "UTC+2": "", "GMT+2": "", "Mars/Olympus": "", strings.Repeat("a", 1<<20): "",
	} {
		_, err := when.Zone(given)
		if err == nil {
			t.Errorf("%.40q passed", given)
		} else if _, got, _ := strings.Cut(err.Error(), "The nearest name is "); got != want {
			t.Errorf("%.40q gives %v, want %q", given, err, want)
		}
	}
}

func TestOrdinarySpellingsOfATiming(t *testing.T) {
	for text, want := range map[string]string{
		"Rate(2 Hours)":                  "rate(2 hours)",
		"rate(15 mins)":                  "rate(15 minutes)",
		"rate(2h)":                       "rate(2 hours)",
		"rate(1 week)":                   "rate(7 days)",
		"@Daily":                         "cron(0 0 * * ? *)",
		`"0 8 * * monday–Friday"`:        "cron(0 8 ? * MON-FRI *)",
		"0 8, 20 * January,Sept *":       "cron(0 8,20 * 1,9 ? *)",
		"0 8 * * Tues, Thurs":            "cron(0 8 ? * TUE,THU *)",
		"'cron(0 8 ? april Monday#1 *)'": "cron(0 8 ? 4 2#1 *)",
	} {
		if got := rule(t, text, "").Expression; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"rate(1 m)", "rate(1 month)", "rate(30 s)", "rate(500 ms)", "rate(53 weeks)", "0 8 * MA *", "0 8 * * S"} {
		if _, err := when.Parse(text, nil); err == nil {
			t.Errorf("%q passed", text)
		}
	}
}
