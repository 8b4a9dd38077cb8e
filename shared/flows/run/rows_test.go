package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRowsAsCSVAreBounded(t *testing.T) {
	for _, c := range []struct {
		columns, rows int
		want          error
	}{{1000, 2000, nil}, {1001, 1, errTooWide}, {1000, 2001, errTooWide}, {100_000, 1, errTooWide}, {1000, 2_000_000, errTooWide}} {
		var members []string
		for i := range c.columns {
			members = append(members, fmt.Sprintf(`"%d": 1`, i))
		}
		rows := slices.Repeat([]json.RawMessage{[]byte("{}")}, c.rows)
		rows[0] = []byte("{" + strings.Join(members, ",") + "}")
		if _, err := Rows(rows).CSV(); !errors.Is(err, c.want) {
			t.Errorf("%d rows of %d columns: %v", c.rows, c.columns, err)
		}
	}
}
