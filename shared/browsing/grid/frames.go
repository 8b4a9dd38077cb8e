package grid

import "context"

// Frame is a tab or a frame, with the frames in it. Evaluate takes its ID as it takes a tab's.
type Frame struct {
	ID       string  `json:"context"`
	Children []Frame `json:"children"`
}

// Frames lists those in a tab or a frame, of any origin.
func (s *Socket) Frames(ctx context.Context, within string) ([]Frame, error) {
	var tree struct{ Contexts []Frame }
	err := s.Call(ctx, "browsingContext.getTree", map[string]string{"root": within}, &tree)
	if err != nil || len(tree.Contexts) == 0 {
		return nil, err
	}
	return tree.Contexts[0].Children, nil
}

// PassShadowRoot calls the function take with the shadow root, be it closed, of the element
// that the function host returns, and reports whether there is one. Both run in Evaluate's realm.
func (s *Socket) PassShadowRoot(ctx context.Context, frame, host, take string) (bool, error) {
	type node struct {
		SharedID string `json:"sharedId"`
	}
	type call struct {
		Function  string `json:"functionDeclaration"`
		Target    realm  `json:"target"`
		Arguments []node `json:"arguments,omitempty"`
		Await     bool   `json:"awaitPromise"`
	}
	var found struct {
		Result struct{ Value struct{ ShadowRoot *node } }
	}
	err := s.Call(ctx, "script.callFunction", call{Function: "() => " + host + "()", Target: ownRealm(frame)}, &found)
	root := found.Result.Value.ShadowRoot
	if err != nil || root == nil {
		return false, err
	}
	return true, s.Call(ctx, "script.callFunction", call{Function: "(root) => " + take + "(root)", Target: ownRealm(frame), Arguments: []node{*root}}, nil)
}
