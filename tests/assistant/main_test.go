// Package assistant_test covers chats, tasks and repairs, with scripted models behind the providers' real SDKs.
package assistant_test

import (
	"crypto/rand"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
)

var (
	stack  *harness.Stack
	server = models.Start()
)

const (
	// small has a context that a few long results fill.
	small = "small"
	// keyed and misplaced have their keys in the secrets of those names.
	keyed, misplaced = "keyed", "misplaced"
)

func TestMain(m *testing.M) {
	harness.Main(m, &stack, harness.Options{Grid: localgrid.Options{MaxSessions: 8}, Configure: func(o *emulator.Options) {
		o.Settings.Values.Webhooks.AllowHosts = hosts.List{"127.0.0.1"}
		all := &o.Settings.Values.Assistant.Models
		for _, provider := range models.Providers {
			*all = append(*all, server.Model(provider))
		}
		*all = append(*all, settings.Model{Name: "role", Provider: settings.Bedrock, Model: "any", Context: 128_000})
		for _, name := range []string{keyed, misplaced, small} {
			m := server.Model(settings.OpenAI)
			if m.Name, m.KeySecret = name, name; name == small {
				m.KeySecret, m.Context = "", 16_000
			}
			*all = append(*all, m)
		}
	}})
}

type object = map[string]any

var say, use = models.Say, models.Use

func button(name string) object { return object{"role": "button", "name": name} }

func click(name string) models.Reply {
	return use("interact", object{"action": "click", "selector": button(name)})
}

// operator works in a workspace of its own.
type operator struct {
	*harness.Client
	t *testing.T
	// agent is a caller in that workspace, and path starts its routes.
	agent *harness.Client
	path  string
}

func newOperator(t *testing.T) operator {
	name := "w" + strings.ToLower(rand.Text()[:10])
	return operator{stack.Admin(t), t, stack.ClientFor(t, name), "/admin/workspaces/" + name}
}

// thread is a chat, and the script of its model.
type thread struct {
	operator
	*models.Script
	at, mark string
}

func (o operator) chat(fields object, replies ...models.Reply) thread {
	mark := rand.Text()
	id := o.OK(http.MethodPost, o.path+"/chats", fields).Text("chat")
	return thread{o, server.On(mark, replies...), o.path + "/chats/" + id, mark}
}

func (c thread) start(text string) {
	c.OK(http.MethodPost, c.at+"/messages", object{"text": text + " " + c.mark})
}

func (c thread) send(text string) chat.Transcript {
	c.t.Helper()
	c.start(text)
	return c.settled()
}

func (c thread) settled() (transcript chat.Transcript) {
	c.t.Helper()
	for range 6 {
		if transcript = harness.Read[chat.Transcript](c.Client, c.at+"?wait=20"); transcript.Status != chat.Working {
			return transcript
		}
	}
	c.t.Fatalf("the turn did not end: %+v", transcript)
	return transcript
}

// until waits for an entry of a turn that goes on.
func (c thread) until(what string, found func(chat.Shown) bool) {
	c.t.Helper()
	harness.Eventually(c.t, what, func() bool { return slices.ContainsFunc(harness.Read[chat.Transcript](c.Client, c.at).Entries, found) })
}

func last(transcript chat.Transcript) chat.Shown {
	return transcript.Entries[len(transcript.Entries)-1]
}

// asked wants the chat to wait with that kind of question.
func (c thread) asked(transcript chat.Transcript, kind string) chat.Question {
	c.t.Helper()
	q := last(transcript).Question
	if transcript.Status != chat.Asking || q == nil || q.Kind != kind {
		c.t.Fatalf("the chat does not ask about %s: %+v", kind, transcript)
	}
	return *q
}

func (c thread) answer(transcript chat.Transcript, allow bool) chat.Transcript {
	c.t.Helper()
	c.OK(http.MethodPost, c.at+"/messages/"+strconv.Itoa(last(transcript).N)+"/answer", object{"allow": allow})
	return c.settled()
}

func (o operator) run(id string) run.Report {
	return harness.Read[run.Report](o.Client, o.path+"/runs/"+id)
}

func (o operator) ended(id string) (report run.Report) {
	o.t.Helper()
	harness.Eventually(o.t, "the run's end", func() bool {
		report = o.run(id)
		return report.Status.Final()
	})
	return report
}

// wantEnd checks a transcript's last entry.
func wantEnd(t *testing.T, transcript chat.Transcript, kind, says string) {
	t.Helper()
	if end := last(transcript); end.Kind != kind || !strings.Contains(end.Text, says) || transcript.Status != chat.Idle {
		t.Fatalf("the chat does not end with a %s that says %q: %+v", kind, says, transcript)
	}
}

// wantCalls checks each call's state and a part of its result, written as "failed: no tool".
func wantCalls(t *testing.T, transcript chat.Transcript, wanted ...string) {
	t.Helper()
	calls := slices.DeleteFunc(slices.Clone(transcript.Entries), func(e chat.Shown) bool { return e.Kind != chat.Tool })
	if len(calls) != len(wanted) {
		t.Fatalf("got %d calls, want %d: %+v", len(calls), len(wanted), calls)
	}
	for i, call := range calls {
		if state, says, _ := strings.Cut(wanted[i], ": "); call.State != state || !strings.Contains(call.Text, says) {
			t.Errorf("call %d, of %s: got %s: %s, want %s", i+1, call.Tool, call.State, call.Text, wanted[i])
		}
	}
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}
