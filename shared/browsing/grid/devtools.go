package grid

import (
	"context"
	"encoding/json"
	"net/http"
)

// These are DevTools commands that Chrome's driver passes to the current tab's top page,
// once it has seen to dialogs and navigations. For one or two they are quicker than a Link.

func (d *Driver) devTools(ctx context.Context, c Command, result any) error {
	return d.post(ctx, "/goog/cdp/execute", struct {
		Cmd    string `json:"cmd"`
		Params any    `json:"params"`
	}{c.Method, c.Params}, result)
}

func evaluation(expression string, console bool) Command {
	return Command{Method: "Runtime.evaluate", Params: struct {
		Expression string `json:"expression"`
		Await      bool   `json:"awaitPromise"`
		ByValue    bool   `json:"returnByValue"`
		Console    bool   `json:"includeCommandLineAPI"`
	}{expression, true, true, console}}
}

type evaluated struct {
	Result           struct{ Value json.RawMessage }
	ExceptionDetails *struct{ Exception struct{ Description string } }
}

func (e evaluated) decode(result any) error {
	switch {
	case e.ExceptionDetails != nil:
		return explain(http.StatusInternalServerError, scriptError, e.ExceptionDetails.Exception.Description)
	case json.Unmarshal(e.Result.Value, result) != nil:
		return unreadable
	}
	return nil
}

// Evaluate takes half the time of Execute, and carries no element. It reports false if
// the page or the Grid got in the way, and only Execute can say how.
func (d *Driver) Evaluate(ctx context.Context, expression string, result any) (bool, error) {
	var answer evaluated
	err := d.devTools(ctx, evaluation(expression, false), &answer)
	if code := CodeOf(err); code == "" && err != nil || code == Timeout || code == Gone || code == DialogOpen {
		return false, err
	}
	return err == nil && answer.decode(result) == nil, nil
}

// QuickScreenshot is Screenshot for a Chrome with one tab, which is in front already.
func (d *Driver) QuickScreenshot(ctx context.Context) ([]byte, error) {
	var shot struct{ Data []byte }
	err := d.devTools(ctx, Command{Method: "Page.captureScreenshot", Params: map[string]bool{"optimizeForSpeed": true}}, &shot)
	return shot.Data, err
}
