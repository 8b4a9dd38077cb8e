package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestTheBridgeReadsUTF16AndKeepsTheServersRefusal(t *testing.T) {
	type answer struct {
		status     int
		body, want string
	}
	answers := map[string]answer{
		"größe":   {200, `{"jsonrpc":"2.0","id":1,"result":{"a":1}}`, `"result":{"a":1}`},
		"version": {400, `{"jsonrpc":"2.0","id":1,"error":{"code":-32022,"message":"No.","data":["v"]}}`, `{"code":-32022,"message":"No.","data":["v"]}`},
		"large":   {413, `{"error":"Send less."}`, `{"code":-32600,"message":"Send less."}`},
		"store":   {503, `{"error":"The store is away."}`, `{"code":-32603,"message":"The store is away."}`},
		"gateway": {502, `<html>`, "may have taken effect"},
		"token":   {401, `{"error":"unauthorized"}`, "and the token"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Method string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(answers[request.Method].status)
		_, _ = io.WriteString(w, answers[request.Method].body)
	}))
	defer server.Close()
	for method, answer := range answers {
		line, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"jsonrpc":"2.0","id":1,"method":"` + method + "\"}\r\n")
		var out strings.Builder
		cmd := stdioCommand()
		cmd.SetArgs([]string{"--url", server.URL, "--token", "t"})
		cmd.SetIn(strings.NewReader(line))
		cmd.SetOut(&out)
		if err := cmd.ExecuteContext(t.Context()); err != nil || !strings.Contains(out.String(), answer.want) {
			t.Errorf("%s gives %s, %v", method, out.String(), err)
		}
	}
}
