// Package toolcall carries one of the assistant's calls to the worker, which can reach the browsers.
package toolcall

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
)

// Event is what the worker is invoked with.
type Event struct {
	Call *Call `json:"call"`
}

// Call names a tool, or else a resource.
type Call struct {
	Caller    caller.Caller      `json:"caller"`
	Tool      string             `json:"tool,omitempty"`
	Arguments registry.Arguments `json:"arguments,omitempty"`
	URI       string             `json:"uri,omitempty"`
	// Turn, unless empty, is the run whose cancelling stops the call.
	Turn string `json:"turn,omitempty"`
	// By is when the assistant stops waiting. A call that arrives later does nothing.
	By time.Time `json:"by"`
}

// Answer is scrubbed, as any caller's is.
type Answer struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
	// Run and Status are set if Text is a run's report, which may have been cut short.
	Run    string     `json:"run,omitempty"`
	Status run.Status `json:"status,omitempty"`
	// Stopped is set if the turn has been cancelled.
	Stopped bool `json:"stopped,omitempty"`
	// Picture is a PNG, as base64. It is only ever a new screenshot, since nothing says what a stored picture shows.
	Picture string `json:"picture,omitempty"`
}

// These keep an answer within Lambda's 6 MB, and a picture within what providers take.
const (
	maxText    = 512 << 10
	maxPicture = 3 << 20
)

// Serve makes the call.
func Serve(ctx context.Context, table *registry.Registry, c Call) Answer {
	if ctx.Err() != nil {
		return Answer{Text: "This was stopped before it began.", Failed: true, Stopped: true}
	}
	result, err := c.run(ctx, table)
	var answer Answer
	if err == nil {
		answer, err = answerOf(result)
	}
	if err != nil && ctx.Err() != nil {
		return Answer{Text: "This was stopped. It may have taken effect.", Failed: true, Stopped: true}
	}
	if err != nil {
		if fault.Is(err, fault.Internal) {
			slog.ErrorContext(ctx, "a call of the assistant's failed", "tool", c.Tool, "trace", fault.Trace(err))
		}
		return Answer{Text: fault.From(err).Text, Failed: true}
	}
	answer.Text = fault.Clip(answer.Text, maxText)
	return answer
}

func (c Call) run(ctx context.Context, table *registry.Registry) (any, error) {
	call := registry.Call{Caller: c.Caller, AnswerBy: c.By}
	if time.Now().After(c.By) {
		return nil, fault.New(fault.Unavailable, "The call's time was up before it began, so nothing was done.")
	}
	if row, known := table.Row(c.Tool); known {
		return row.Run(ctx, call, c.Arguments)
	}
	resource, vars, err := table.Resolve(c.URI)
	if err != nil {
		return nil, err
	}
	return resource.Read(ctx, call, vars)
}

func answerOf(result any) (Answer, error) {
	if blob, _ := result.(registry.Blob); blob.Text != nil {
		return Answer{Text: *blob.Text}, nil
	}
	encoded, err := registry.Encode(result)
	if report, isReport := result.(interface{ Outcome() (string, run.Status) }); isReport {
		id, status := report.Outcome()
		return Answer{Text: string(encoded), Run: id, Status: status}, err
	}
	shot, isShot := result.(interface{ ImagePNG() string })
	if err != nil || !isShot {
		return Answer{Text: string(encoded)}, err
	}
	var fields registry.Arguments
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return Answer{}, err
	}
	answer := Answer{Picture: shot.ImagePNG()}
	if delete(fields, "image"); len(answer.Picture) > maxPicture {
		answer.Picture, fields["image"] = "", registry.Text("Too large to show. Take the viewport or one element.")
	}
	encoded, err = registry.Encode(fields)
	answer.Text = string(encoded)
	return answer, err
}
