package model_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/model"
	"selenium-flow/shared/config/settings"
	"selenium-flow/tests/models"
)

const key = "k3y-of-the-model"

func eachProvider(t *testing.T, test func(*testing.T, *models.Server, model.Client)) {
	for _, provider := range models.Providers {
		t.Run(provider, func(t *testing.T) {
			server := models.Start()
			t.Cleanup(server.Close)
			cloud := aws.Config{Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", "")}
			test(t, server, model.Client{Model: server.Model(provider), Key: key, Cloud: cloud})
		})
	}
}

var hello = model.Request{System: "Be brief.", Messages: []model.Message{{Text: "Hello"}}}

func unheard(string) {}

func TestAConversationCrossesTheWireWhole(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *models.Server, client model.Client) {
		calls := []models.Call{{ID: "b1", Tool: "look", Arguments: `{"at": "é<b>"}`}, {ID: "b2", Tool: "look", Arguments: `{"broken`}}
		script := server.On("", models.Reply{Text: "Grüße, world", Calls: calls, Tokens: 100, Signature: "c2ln"})
		var parts []string
		reply, err := client.Ask(t.Context(), model.Request{
			System: "Be brief.", Tools: []model.Tool{{Name: "look", Description: "Looks.", Schema: []byte(`{"type":"object","properties":{"at":{"type":"string"}}}`)}},
			Messages: []model.Message{
				{Text: "Hello"},
				{FromModel: true, Calls: []chat.Call{{ID: "a1", Tool: "look", Arguments: `{"n":12}`}}, Thoughts: []chat.Thought{{Text: "Hm.", Signature: "b2xk"}}},
				{Results: []model.Result{{CallID: "a1", Text: "A cat.", Picture: "cGljdHVyZQ=="}}},
			},
		}, func(text string) { parts = append(parts, text) })
		if err != nil {
			t.Fatal(err)
		}
		sent := []models.Message{
			{Text: "Hello"},
			{FromModel: true, Calls: []models.Call{{ID: "a1", Tool: "look", Arguments: `{"n":12}`}}, Signatures: []string{"b2xk"}},
			{Results: []models.Result{{CallID: "a1", Text: "A cat."}}, Pictures: 1},
		}
		if client.Provider == settings.OpenAI {
			sent[1].Signatures = nil
		} else if len(reply.Thoughts) != 1 || reply.Thoughts[0].Signature != "c2ln" || reply.Thoughts[0].Text == "" {
			t.Errorf("the reasoning came as %+v", reply.Thoughts)
		}
		got := script.Last()
		wanted := models.Request{Provider: client.Provider, Model: "test-model:1", System: "Be brief.", Credential: key, Tools: []string{"look"}, Messages: sent, Raw: got.Raw}
		whole := model.Reply{Text: "Grüße, world", Calls: []chat.Call{{ID: "b1", Tool: "look", Arguments: calls[0].Arguments}, {ID: "b2", Tool: "look", Arguments: calls[1].Arguments}}, Tokens: 100 + models.OutputTokens, Thoughts: reply.Thoughts}
		if diff := cmp.Diff(wanted, got) + cmp.Diff(whole, reply) + cmp.Diff([]string{"Grüße,", "Grüße, world"}, parts); diff != "" {
			t.Error(diff)
		}
	})
}

func TestEachTroubleSaysWhatMayBeDone(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *models.Server, client model.Client) {
		click := []models.Call{{Tool: "click", Arguments: "{}"}}
		for _, c := range []struct {
			reply models.Reply
			kind  model.Kind
			says  string
		}{
			{models.Reply{Trouble: models.RateLimit}, model.Passing, "limiting the rate"},
			{models.Reply{Trouble: models.Down}, model.Passing, "failed (HTTP 5"},
			{models.Reply{Trouble: models.TooLong}, model.TooLong, "too long"},
			{models.Reply{Trouble: models.BadKey}, model.Refused, "refused the credentials"},
			{models.Reply{Trouble: models.Refused}, model.Unfit, "It said: Refused. The credential was [key]"},
			{models.Reply{Trouble: models.Cut, Text: "I will", Calls: click}, model.Passing, "cut off"},
			{models.Reply{Trouble: models.ErrorInStream, Calls: click}, model.Passing, "The model's"},
			{models.Reply{}, model.Passing, "empty"},
			{models.Say(strings.Repeat("x", 97<<10)), model.Refused, "too long"},
		} {
			script := server.On("", c.reply)
			_, err := client.Ask(t.Context(), hello, unheard)
			failure, _ := errors.AsType[*model.Failure](err)
			switch {
			case failure == nil || failure.Kind != c.kind || !strings.Contains(failure.Text, c.says) || strings.Contains(failure.Text, key):
				t.Errorf("trouble %d: got %#v", c.reply.Trouble, err)
			case len(script.Requests()) != 1:
				t.Errorf("trouble %d: the SDK sent %d requests", c.reply.Trouble, len(script.Requests()))
			case c.reply.Trouble == models.RateLimit && failure.RetryAfter != time.Second:
				t.Errorf("Retry-After was read as %v", failure.RetryAfter)
			}
		}
		server.On("", models.Reply{Text: "So", Truncated: true})
		if reply, err := client.Ask(t.Context(), hello, unheard); err != nil || !reply.Truncated {
			t.Errorf("a reply at its limit of length: %+v, %v", reply, err)
		}
	})
}

func TestAKeyFollowsNoRedirectAndNoVariable(t *testing.T) {
	var reached atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer elsewhere.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()
	for _, name := range []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		t.Setenv(name, elsewhere.URL)
	}
	eachProvider(t, func(t *testing.T, server *models.Server, client model.Client) {
		script := server.On("", models.Say("Hi"))
		keyless := client
		keyless.Key = ""
		if _, err := keyless.Ask(t.Context(), hello, unheard); err != nil {
			t.Fatal(err)
		}
		signed := strings.Contains(script.Last().Credential, "/us-east-1/bedrock/aws4_request")
		if credential := script.Last().Credential; signed != (client.Provider == settings.Bedrock) || !signed && credential != "" {
			t.Errorf("with no key, the credential was %q", credential)
		}
		client.URL = redirecting.URL
		if _, err := client.Ask(t.Context(), hello, unheard); err == nil || !strings.Contains(err.Error(), "redirect") || reached.Load() != 0 {
			t.Errorf("got %v, and %d requests elsewhere", err, reached.Load())
		}
	})
}

func TestAStreamEndsWithItsContext(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *models.Server, client model.Client) {
		server.On("", models.Reply{Text: "Working", Hold: make(chan struct{})})
		stopped := errors.New("stopped")
		ctx, stop := context.WithCancelCause(t.Context())
		if _, err := client.Ask(ctx, hello, func(string) { stop(stopped) }); !errors.Is(err, stopped) {
			t.Errorf("got %v", err)
		}
	})
}
