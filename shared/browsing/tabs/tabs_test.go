package tabs

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// The model remembers every tab that there ever was, with the one that opened it.
func TestReconcileFollowsAModel(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var s State
		var handles []string
		openers, made := map[string]string{}, 0
		for step := range 60 {
			handles = slices.DeleteFunc(handles, func(string) bool { return random.IntN(4+int(seed)) == 0 })
			for n := random.IntN(5) - 2; n > 0 || len(handles) == 0; n-- {
				made++
				handles = append(handles, "h"+strconv.Itoa(made))
			}
			random.Shuffle(len(handles), func(i, j int) { handles[i], handles[j] = handles[j], handles[i] })
			if len(s.Open) > 0 && random.IntN(2) == 0 {
				s.MoveTo(s.Open[random.IntN(len(s.Open))].ID)
			}
			s.InFrame = true
			before, was := s.IDs(), s.Current

			opened, closed := s.Reconcile(handles)

			check := func(ok bool, what string) {
				t.Helper()
				if !ok {
					t.Fatalf("seed %d, step %d: %s: was %v at %s, opened %v, closed %v, now %+v", seed, step, what, before, was, opened, closed, s)
				}
			}
			left := slices.DeleteFunc(slices.Clone(before), func(id string) bool { return slices.Contains(closed, id) })
			check(slices.Equal(s.IDs(), slices.Concat(left, opened)), "the changes do not add up")
			check(len(s.Open) == min(len(handles), Max), "a tab was missed")
			for _, tab := range s.Open {
				check(slices.Contains(handles, tab.Handle), "a closed tab is listed")
			}
			want := was
			for want != "" && !slices.Contains(left, want) {
				want = openers[want]
			}
			if want == "" && len(left) > 0 {
				want = left[len(left)-1]
			}
			opener := want
			for _, id := range opened {
				_, used := openers[id]
				check(!used, "an id was used again")
				openers[id], want = opener, id
			}
			check(s.Current == want, "the current tab should be "+want)
			check(s.InFrame == (s.Current == was), "only a move leaves the frame")
		}
	}
}
