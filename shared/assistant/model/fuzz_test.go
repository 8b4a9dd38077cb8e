package model_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"selenium-flow/shared/assistant/model"
	"selenium-flow/shared/config/settings"
	"selenium-flow/tests/models"
)

func FuzzAnyAnswerIsAReplyOrAFailure(f *testing.F) {
	for provider, body := range []string{
		"event: content_block_delta\ndata: {\"type\":\"content_block_delta\",\"delta\":{\"partial_json\":\"{\",\"text\":\"a\"}}\n\nevent: message_stop\ndata: {\"type\":\"message_stop\"}\n\n",
		`data: {"choices":[{"delta":{"tool_calls":[{"index":-1,"function":{"arguments":"{"}}]},"finish_reason":"stop"}],"usage":{"prompt_tokens":-5}}` + "\n\n",
		"\x00\x00\x00\x10\x00\x00\x00\x00\x05\xc2\x48\xeb\x7d\x98\xc8\xff",
	} {
		f.Add(uint8(provider), uint8(0), body)
		f.Add(uint8(provider), uint8(200), `{"error":{"message":"`+key+`"}}`)
	}
	var answer atomic.Pointer[http.HandlerFunc]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*answer.Load())(w, r) }))
	f.Cleanup(server.Close)
	f.Fuzz(func(t *testing.T, provider, status uint8, body string) {
		answer.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			w.WriteHeader(http.StatusOK + int(status))
			_, _ = w.Write([]byte(body))
		})))
		client := model.Client{Model: settings.Model{Provider: models.Providers[provider%3], Model: "m", URL: server.URL, Context: 8000}, Key: key}
		client.Cloud.Region = "us-east-1"
		reply, err := client.Ask(t.Context(), hello, unheard)
		if _, known := errors.AsType[*model.Failure](err); err != nil && (!known || strings.Contains(err.Error(), key)) {
			t.Errorf("got the error %v", err)
		}
		// A count below zero would give a turn more budget.
		if reply.Tokens < 0 || err == nil && strings.TrimSpace(reply.Text) == "" && reply.Calls == nil {
			t.Errorf("got the reply %+v", reply)
		}
	})
}
