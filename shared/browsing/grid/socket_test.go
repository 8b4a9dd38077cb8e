package grid

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"selenium-flow/shared/fault"
)

// The server reads three commands, answers them last first, and hangs up.
func TestSocketPairsAnswersWithCommandsInAnyOrder(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		answers := []map[string]any{
			{"result": map[string]int{"n": 7}},
			{"error": "no such frame", "message": "BiDi's text"},
			{"error": map[string]any{"code": -32000, "message": "CDP's text"}},
		}
		for _, answer := range answers {
			var command struct{ ID int }
			_ = wsjson.Read(r.Context(), conn, &command)
			answer["id"] = command.ID
		}
		for _, m := range slices.Backward(append(answers, map[string]any{"method": "Page.loaded", "sessionId": "tab"})) {
			_ = wsjson.Write(r.Context(), conn, m)
		}
		_ = conn.Close(websocket.StatusNormalClosure, "")
	}))
	defer server.Close()
	g, err := New(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	socket, err := g.dial(ctx, Session{ID: "s"}, "cdp")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()

	good, bidi, cdp := socket.Send(ctx, Command{Method: "a"}), socket.Send(ctx, Command{Method: "b"}), socket.Send(ctx, Command{Method: "c"})
	var result struct{ N int }
	if err := good.Wait(ctx, &result); err != nil || result.N != 7 {
		t.Errorf("the first answer is %v, %v", result, err)
	}
	if err := bidi.Wait(ctx, nil); CodeOf(err) != NoFrame || MessageOf(err) != "BiDi's text" {
		t.Errorf("the second answer is %v", err)
	}
	if err := cdp.Wait(ctx, nil); CodeOf(err) != Unknown || MessageOf(err) != "CDP's text" {
		t.Errorf("the third answer is %v", err)
	}
	if events, err := socket.Next(ctx); err != nil || len(events) != 1 || events[0].Method != "Page.loaded" || events[0].Session != "tab" {
		t.Errorf("the events are %v, %v", events, err)
	}
	if _, err := socket.Next(ctx); !fault.Is(err, fault.Unavailable) {
		t.Errorf("after the hang-up: %v", err)
	}
}
