package awsfault

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"selenium-flow/local/emulator/cloud"
)

// Match selects calls. An empty field matches every call.
type Match struct {
	Function, Service, Operation string
	// Contains is text in the call's body or path, such as a workspace's name.
	Contains string
	// Update is text in an update of the table, spelled as in "SET state.page = ? IF turns[0] = ?".
	Update string
}

func (m Match) matches(c cloud.Call) bool {
	return (m.Function == "" || m.Function == c.Function) &&
		(m.Service == "" || m.Service == c.Service) &&
		(m.Operation == "" || m.Operation == c.Operation) &&
		(strings.Contains(c.Path, m.Contains) || strings.Contains(string(c.Body), m.Contains)) &&
		(m.Update == "" || strings.Contains(spellUpdate(c.Body), m.Update))
}

var placeholder = regexp.MustCompile(`[#:]\w+`)

// spellUpdate gives a request's update and condition with the attributes' names, and ? for each value.
func spellUpdate(request []byte) string {
	var in struct {
		UpdateExpression, ConditionExpression string
		ExpressionAttributeNames              map[string]string
	}
	_ = json.Unmarshal(request, &in) // A body that is not JSON has none.
	text := strings.Join(strings.Fields(in.UpdateExpression), " ") + " IF " + in.ConditionExpression
	return placeholder.ReplaceAllStringFunc(text, func(alias string) string { return cmp.Or(in.ExpressionAttributeNames[alias], "?") })
}

// Effect is what a fault does to a call.
type Effect int

// The effects. With none, a switch only records.
const (
	// Fail answers with an error and applies nothing.
	Fail Effect = iota + 1
	// DropAnswer applies the call, then cuts the connection.
	DropAnswer
	// DeliverTwice applies the call twice, and gives the second answer.
	DeliverTwice
	// Late applies the call only once the switch is off, even if its sender has gone.
	Late
	// AnswerLate applies the call, and answers only once the switch is off.
	AnswerLate
)

// Fault says which calls go wrong, and how.
type Fault struct {
	Match
	Effect Effect
	// Skip lets that many matching calls pass first.
	Skip int
	// Times is how many calls it then strikes. Zero means all of them.
	Times int
	// Status, Code and Message are Fail's error: by default 500 InternalServerError,
	// which the SDK retries.
	Status        int
	Code, Message string

	// off is closed when the fault's switch is turned off.
	off chan struct{}
}

// Switch is a fault or a recording that is on.
type Switch struct {
	board *switches
	fault Fault
	seen  int
	calls []cloud.Call
}

// Calls lists, in order, the calls that the switch has struck or recorded.
func (s *Switch) Calls() []cloud.Call {
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	return slices.Clone(s.calls)
}

// Count is the number of Calls.
func (s *Switch) Count() int { return len(s.Calls()) }

// Off ends the fault or the recording. Its calls can still be read.
func (s *Switch) Off() {
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	if i := slices.Index(s.board.on, s); i >= 0 {
		s.board.on = slices.Delete(s.board.on, i, i+1)
		close(s.fault.off)
	}
}

// switches keeps nothing about calls unless a switch is on.
type switches struct {
	mu sync.Mutex
	on []*Switch
}

// Record lists the matching calls from now on.
func (b *switches) Record(m Match) *Switch { return b.Inject(Fault{Match: m}) }

// Inject turns a fault on. Where several match a call, the oldest strikes it.
func (b *switches) Inject(f Fault) *Switch {
	b.mu.Lock()
	defer b.mu.Unlock()
	f.off = make(chan struct{})
	s := &Switch{board: b, fault: f}
	b.on = append(b.on, s)
	return s
}

// observe shows a call to every switch, and returns the fault that strikes it.
func (b *switches) observe(call cloud.Call) (struck Fault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.on {
		f := s.fault
		if !f.matches(call) || (f.Effect != 0 && struck.Effect != 0) {
			continue
		}
		s.seen++
		if s.seen <= f.Skip || (f.Times > 0 && len(s.calls) >= f.Times) {
			continue
		}
		s.calls = append(s.calls, call)
		if f.Effect != 0 {
			struck = f
		}
	}
	return struck
}
