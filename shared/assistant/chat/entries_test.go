package chat

import (
	"slices"
	"testing"
)

func TestAChatIsFullByItsEntriesOrItsBytes(t *testing.T) {
	for _, c := range []struct {
		entries, size int
		full          bool
	}{{4999, 100, false}, {5000, 1, true}, {255, 64 << 10, false}, {256, 64 << 10, true}} {
		if err := CheckRoom(slices.Repeat([]*Entry{{stored: stored{size: c.size}}}, c.entries)); (err != nil) != c.full {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
