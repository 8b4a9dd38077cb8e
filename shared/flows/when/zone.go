package when

import (
	"cmp"
	_ "embed" // For zoneNames.
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Lambda's image need not have the zones.

	"github.com/agnivade/levenshtein"
)

// zoneNames has the names in Go's own copy of the IANA database. The system's copy cannot
// say how a name is spelled, and on macOS it ignores letter case.
//
//go:embed zones.txt
var zoneNames string

// abbreviations are in the database, and are refused: EST is a fixed offset, where its
// user means a place that has daylight saving.
var abbreviations = map[string]string{
	"est": "America/New_York", "mst": "America/Denver", "hst": "Pacific/Honolulu",
	"cet": "Europe/Berlin", "met": "Europe/Berlin", "eet": "Europe/Athens", "wet": "Europe/Lisbon",
}

// zones finds a name by its folded form.
var zones = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for name := range strings.FieldsSeq(zoneNames) {
		if abbreviations[fold(name)] == "" {
			all[fold(name)] = name
		}
	}
	return all
})

// fold drops letter case, and the spaces that stand around a part or for an underscore.
func fold(name string) string {
	parts := strings.Split(strings.ToLower(name), "/")
	for i, part := range parts {
		parts[i] = strings.Join(strings.Fields(part), "_")
	}
	return strings.Join(parts, "/")
}

// Zone finds a time zone by its IANA name, in any letter case. The zone's String is the
// name as IANA spells it. No name means UTC.
func Zone(name string) (*time.Location, error) {
	folded := fold(name)
	if known := zones()[cmp.Or(folded, "utc")]; known != "" {
		return time.LoadLocation(known)
	}
	const accepts = "it accepts UTC or an IANA name, such as Europe/Berlin or America/New_York, and no offset or abbreviation"
	if near := cmp.Or(abbreviations[folded], nearestZone(folded)); near != "" {
		return nil, fmt.Errorf("%s. The nearest name is %s", accepts, near)
	}
	return nil, errors.New(accepts)
}

// nearestZone finds a misspelt name, or a city without its region or under the wrong one. It
// offers nothing for an offset, since Etc/GMT+2 is two hours behind UTC.
func nearestZone(folded string) (nearest string) {
	if len(folded) > 64 || strings.ContainsAny(folded, "0123456789") {
		return ""
	}
	city := path.Base(folded)
	least, leastInFull := 1+min(len(city)/4, 3), 0
	for _, known := range slices.Sorted(maps.Keys(zones())) {
		distance, inFull := levenshtein.ComputeDistance(city, path.Base(known)), levenshtein.ComputeDistance(folded, known)
		if distance = min(distance, inFull); distance < least || distance == least && inFull < leastInFull {
			nearest, least, leastInFull = zones()[known], distance, inFull
		}
	}
	return nearest
}

// wallClock is what a clock shows at t, held as a time in UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.Add(time.Duration(offset) * time.Second).UTC()
}

// instant is when a zone's clocks first show a time, if they ever do. time.Date
// promises neither of the two when they show it twice.
func instant(wall time.Time, zone *time.Location) (first time.Time, exists bool) {
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		if at := wall.Add(-time.Duration(offset) * time.Second).In(zone); wallClock(at).Equal(wall) {
			return at, true
		}
	}
	return time.Time{}, false
}
