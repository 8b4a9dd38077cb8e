package grid

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

type subscription struct {
	Events   []string `json:"events"`
	Contexts []string `json:"contexts,omitempty"`
}

// subscribe has the events sent to every socket, until end is called.
func (s *Socket) subscribe(ctx context.Context, to subscription) (end func(), err error) {
	var made struct{ Subscription string }
	if err := s.Call(ctx, "session.subscribe", to, &made); err != nil {
		return nil, err
	}
	return func() { s.tidy(ctx, "session.unsubscribe", map[string][]string{"subscriptions": {made.Subscription}}) }, nil
}

// tidy undoes something that would outlive the socket, even if ctx has ended.
func (s *Socket) tidy(ctx context.Context, method string, params any) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = s.Call(ctx, method, params, nil)
}

// bytesValue is how BiDi carries text, or with the type base64, any bytes.
type bytesValue struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

type realm struct {
	Context string `json:"context"`
	Sandbox string `json:"sandbox"`
}

func ownRealm(document string) realm { return realm{document, "selenium-flow"} }

// Evaluate calls a function in a tab's top page or in a Frame, in a realm that the page
// cannot have changed. Its argument and result travel as JSON.
func (s *Socket) Evaluate(ctx context.Context, tab, function string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	var answer struct {
		Type   string
		Result struct{ Value string }
	}
	err = s.Call(ctx, "script.callFunction", struct {
		Function  string       `json:"functionDeclaration"`
		Target    realm        `json:"target"`
		Arguments []bytesValue `json:"arguments"`
		Await     bool         `json:"awaitPromise"`
	}{"(text) => JSON.stringify(" + function + "(JSON.parse(text)) ?? null)", ownRealm(tab), []bytesValue{{"string", string(encoded)}}, false}, &answer)
	switch {
	case err != nil:
		return err
	case answer.Type != "success":
		return explain(http.StatusInternalServerError, scriptError, "the page does not allow it")
	}
	return json.Unmarshal([]byte(answer.Result.Value), result)
}
