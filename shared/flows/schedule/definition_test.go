package schedule

import (
	"encoding/json"
	"testing"
	"time"
)

func TestDatesAreFilledInAndNothingElseChanges(t *testing.T) {
	at := time.Date(2030, 3, 1, 8, 0, 0, 0, time.UTC)
	for given, want := range map[string]string{
		`"${run.date-1d}"`:     `"2030-02-28"`,
		`"\u0024{run.date}\n"`: `"2030-03-01\n"`,
		`{"z": 12345678901234567890.10, "a": ["\"", "${run.date}" , null,"${run.date+1w}"]}`: `{"z": 12345678901234567890.10, "a": ["\"", "2030-03-01" , null,"2030-03-08"]}`,
		`1e999`: `1e999`,
	} {
		if got, err := withDates(json.RawMessage(given), at); string(got) != want || err != nil {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
}
