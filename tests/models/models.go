// Package models is a loopback server that speaks the documented wire formats of Anthropic's Messages, OpenAI's Chat
// Completions and Bedrock's ConverseStream. It refuses a conversation that they would, and replies as a test has scripted.
package models

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"

	"selenium-flow/shared/config/settings"
)

// Providers lists the three.
var Providers = []string{settings.Anthropic, settings.OpenAI, settings.Bedrock}

// Request is one, whatever its format.
type Request struct {
	Provider, Model, System string
	// Credential is the header that has the key or the signature.
	Credential string
	Tools      []string
	Messages   []Message
	Raw        string
}

// Message is the user's, with results, or the model's, with calls.
type Message struct {
	FromModel bool
	Text      string
	Calls     []Call
	Results   []Result
	Pictures  int
	// Signatures are those of its blocks of reasoning.
	Signatures []string
}

// Call has its arguments as the text that is sent.
type Call struct{ ID, Tool, Arguments string }

// Result answers a call.
type Result struct{ CallID, Text string }

// LastResult is the text of the request's latest.
func (r Request) LastResult() string {
	for _, m := range slices.Backward(r.Messages) {
		if len(m.Results) > 0 {
			return m.Results[len(m.Results)-1].Text
		}
	}
	return ""
}

// Trouble is a failure in a provider's own form.
type Trouble int

// The troubles. The last two come after the reply's text and calls.
const (
	RateLimit Trouble = iota + 1
	TooLong
	BadKey
	Down
	Refused
	Cut
	ErrorInStream
)

// Reply is what to send.
type Reply struct {
	Text  string
	Calls []Call
	// Signature, if set, is that of a block of reasoning.
	Signature string
	// Tokens is the request's count. By default it is a quarter of its bytes.
	Tokens    int
	Trouble   Trouble
	Truncated bool
	// Hold, unless nil, keeps the stream open after its text until it is closed or the client leaves.
	Hold <-chan struct{}
}

// OutputTokens is what each reply counts as.
const OutputTokens = 7

// Say is a reply with no call.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply with one call.
func Use(tool string, arguments any) Reply {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		panic(err)
	}
	return Reply{Calls: []Call{{Tool: tool, Arguments: string(encoded)}}}
}

// Server serves many scripts at once.
type Server struct {
	*httptest.Server
	mu      sync.Mutex
	scripts []*Script
	calls   int
}

// Start starts one.
func Start() *Server {
	s := &Server{}
	s.Server = httptest.NewServer(s)
	return s
}

// Model is the setting for one of its providers, which is also its name.
func (s *Server) Model(provider string) settings.Model {
	m := settings.Model{Name: provider, Provider: provider, Model: "test-model:1", URL: s.URL, Context: 128_000}
	if provider == settings.OpenAI {
		m.URL += "/v1"
	}
	return m
}

// Script answers the requests that hold a mark.
type Script struct {
	mark     string
	mu       sync.Mutex
	answer   func(Request) Reply
	replies  []Reply
	requests []Request
}

// On gives the replies in order, and then an error.
func (s *Server) On(mark string, replies ...Reply) *Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	script := &Script{mark: mark, replies: replies}
	s.scripts = append(s.scripts, script)
	return script
}

// Then adds replies.
func (s *Script) Then(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, replies...)
}

// Otherwise answers once the replies have run out.
func (s *Script) Otherwise(answer func(Request) Reply) *Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
	return s
}

// Requests lists those that it has had.
func (s *Script) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last is the latest of them.
func (s *Script) Last() Request {
	all := s.Requests()
	return all[len(all)-1]
}

func (s *Script) next(r Request) (reply Reply, scripted bool) {
	s.mu.Lock()
	s.requests = append(s.requests, r)
	answer := s.answer
	if scripted = len(s.replies) > 0; scripted {
		reply, s.replies = s.replies[0], s.replies[1:]
	}
	s.mu.Unlock()
	if !scripted && answer != nil {
		return answer(r), true
	}
	return reply, scripted
}

// format is one provider's.
type format interface {
	read(r *http.Request, body []byte) (Request, error)
	refuse(w http.ResponseWriter, trouble Trouble, message string)
	// stream calls hold after the text.
	stream(w http.ResponseWriter, reply Reply, hold func())
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var f format
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		f = anthropic{}
	case path == "/v1/chat/completions":
		f = openAI{}
	case strings.HasPrefix(path, "/model/") && strings.HasSuffix(path, "/converse-stream"):
		f = bedrock{}
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	request, err := f.read(r, body)
	request.Credential = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if request.Raw = string(body); err == nil {
		err = request.check()
	}
	reply, scripted := s.reply(request, err == nil)
	switch {
	case err != nil:
		f.refuse(w, Refused, err.Error())
	case !scripted:
		f.refuse(w, Refused, "the test has no reply for this request")
	case reply.Trouble == RateLimit:
		w.Header().Set("Retry-After", "1")
		fallthrough
	case reply.Trouble != 0 && reply.Trouble < Cut:
		f.refuse(w, reply.Trouble, cmp.Or(reply.Text, "Refused. The credential was "+request.Credential))
	default:
		f.stream(w, reply, func() {
			if reply.Hold != nil {
				select {
				case <-reply.Hold:
				case <-r.Context().Done():
				}
			}
		})
	}
}

func (s *Server) reply(r Request, valid bool) (reply Reply, scripted bool) {
	s.mu.Lock()
	scripts := slices.Clone(s.scripts)
	s.mu.Unlock()
	for _, script := range slices.Backward(scripts) {
		if valid && strings.Contains(r.Raw, script.mark) {
			reply, scripted = script.next(r)
			break
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.Tokens, reply.Calls = cmp.Or(reply.Tokens, len(r.Raw)/4), slices.Clone(reply.Calls)
	for i := range reply.Calls {
		s.calls++
		reply.Calls[i].ID = cmp.Or(reply.Calls[i].ID, "call_"+strconv.Itoa(s.calls))
	}
	return reply, scripted
}

// check holds a conversation to the strictest of the providers' rules.
func (r Request) check() error {
	var open, seen []string
	for i, m := range r.Messages {
		var answered []string
		for _, result := range m.Results {
			answered = append(answered, result.CallID)
		}
		switch {
		case m.FromModel != (i%2 == 1):
			return errors.New("roles must alternate, starting with the user")
		case strings.TrimSpace(m.Text) == "" && len(m.Calls)+len(m.Results) == 0:
			return errors.New("a message must have content")
		case m.Results != nil && m.Text != "":
			return errors.New("a message has results or text, and not both")
		case !slices.Equal(open, answered):
			return errors.New("each tool call must have its result in the next message")
		}
		open = nil
		for _, call := range m.Calls {
			var object map[string]json.RawMessage
			if json.Unmarshal([]byte(call.Arguments), &object) != nil || object == nil || slices.Contains(seen, call.ID) || r.Tools == nil {
				return errors.New("a tool call needs an id of its own, an object of arguments, and a list of tools")
			}
			open, seen = append(open, call.ID), append(seen, call.ID)
		}
	}
	if len(r.Messages)%2 == 0 {
		return errors.New("the conversation must end with the user")
	}
	return nil
}

type object = map[string]any

// halves cuts a text in two, as a stream would.
func halves(text string) []string {
	runes := []rune(text)
	return slices.DeleteFunc([]string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}, func(part string) bool { return part == "" })
}

func encode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func send(w http.ResponseWriter, data []byte) {
	_, _ = w.Write(data)
	_ = http.NewResponseController(w).Flush()
}

func fail(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	send(w, encode(body))
}

// stopReason picks among a provider's words for the end of a turn, for calls, and for the limit of length.
func (r Reply) stopReason(ended, calls, length string) string {
	switch {
	case r.Truncated:
		return length
	case len(r.Calls) > 0:
		return calls
	}
	return ended
}
