package admin

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strconv"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/run"
)

type newChatArgs struct {
	inWorkspace
	chat.Change
}

type oneChat struct {
	inWorkspace
	Chat string `json:"chat" required:"true" max:"64"`
}

type changeChatArgs struct {
	oneChat
	chat.Change
}

type messageArgs struct {
	oneChat
	Text string `json:"text" required:"true" max:"32000"`
}

type oneEntry struct {
	oneChat
	N int `json:"n" required:"true" min:"1" max:"999999"`
}

type answerArgs struct {
	oneEntry
	Allow bool `json:"allow" required:"true"`
}

type ratingArgs struct {
	oneEntry
	Rating string `json:"rating" enum:"good,bad"`
}

type oneDraft struct {
	oneChat
	Name     string `json:"name" required:"true"`
	Revision string `json:"revision" required:"true" max:"64"`
}

// Drafts are a chat's.
type Drafts struct {
	Drafts []chat.Draft `json:"drafts"`
}

func (p Parts) chatRoutes() routes {
	const one = workspacePath + "/chats/{chat}"
	return routes{
		reads: []registry.Resource{
			readIn(p, "/chats", func(ctx context.Context, call registry.Call, vars variables) (chat.Listing, error) {
				archived, _ := strconv.ParseBool(vars["archived"])
				return p.Chats.List(ctx, call.Caller.Workspace, fault.Clip(vars["search"], 200), archived)
			}, "search", "archived"),
			readIn(p, "/chats/{chat}", p.transcript, "from", "seen", "wait"),
			readIn(p, "/chats/{chat}/drafts", func(ctx context.Context, call registry.Call, vars variables) (all Drafts, _ error) {
				c, err := p.Chats.Read(ctx, call.Caller.Workspace, vars["chat"])
				if err == nil {
					all.Drafts, err = p.Chats.Drafts(ctx, c)
				}
				return all, err
			}),
		},
		changes: []registry.Row{
			change(http.MethodPost, workspacePath+"/chats", "chat.create", func(ctx context.Context, _ registry.Call, in newChatArgs) (chat.Summary, error) {
				return p.Chats.Create(ctx, in.Key, in.Change)
			}),
			change(http.MethodPut, one, "chat.update", func(ctx context.Context, _ registry.Call, in changeChatArgs) (chat.Summary, error) {
				return p.Chats.Change(ctx, in.Key, in.Chat, in.Change)
			}),
			change(http.MethodDelete, one, "chat.delete", p.deleteChat),
			change(http.MethodPost, one+"/messages", unaudited, func(ctx context.Context, call registry.Call, in messageArgs) (chat.Summary, error) {
				return p.Chats.Send(ctx, in.Key, in.Chat, in.Text, call.Caller.IdempotencyKey)
			}),
			change(http.MethodPost, one+"/stop", unaudited, func(ctx context.Context, call registry.Call, in oneChat) (chat.Summary, error) {
				return p.Chats.Stop(ctx, p.callIn(call, in.Key), in.Chat)
			}),
			change(http.MethodPost, one+"/messages/{n}/answer", "chat.answer", func(ctx context.Context, call registry.Call, in answerArgs) (chat.Summary, error) {
				return p.Chats.Answer(ctx, p.callIn(call, in.Key), in.Chat, in.N, in.Allow)
			}),
			change(http.MethodPost, one+"/messages/{n}/again", unaudited, func(ctx context.Context, _ registry.Call, in oneEntry) (chat.Summary, error) {
				return p.Chats.Rewrite(ctx, in.Key, in.Chat, in.N)
			}),
			change(http.MethodPut, one+"/messages/{n}/rating", unaudited, func(ctx context.Context, _ registry.Call, in ratingArgs) (chat.Shown, error) {
				return p.Chats.Rate(ctx, in.Key, in.Chat, in.N, in.Rating)
			}),
			change(http.MethodPost, one+"/drafts/{name}/approve", unaudited, func(ctx context.Context, call registry.Call, in oneDraft) (chat.Draft, error) {
				return p.Chats.Approve(ctx, p.callIn(call, in.Key), in.Chat, in.Name, in.Revision)
			}),
			change(http.MethodPost, one+"/drafts/{name}/reject", unaudited, func(ctx context.Context, call registry.Call, in oneDraft) (chat.Draft, error) {
				return p.Chats.Reject(ctx, p.callIn(call, in.Key), in.Chat, in.Name, in.Revision)
			}),
		},
	}
}

// longestWait stays within AnswerWithin.
const longestWait = 20

func (p Parts) transcript(ctx context.Context, call registry.Call, vars variables) (chat.Transcript, error) {
	from, err := registry.IntVariable(vars, "from", 1, 1, math.MaxInt16)
	seconds, badWait := registry.IntVariable(vars, "wait", 0, 0, longestWait)
	if err = cmp.Or(err, badWait); err != nil {
		return chat.Transcript{}, err
	}
	return p.Chats.Transcript(ctx, call.Caller.Workspace, vars["chat"], from, vars["seen"], time.Duration(seconds)*time.Second)
}

type deletedChat struct {
	Deleted bool `json:"deleted"`
}

// deleteChat also ends its browser, which may be signed in.
func (p Parts) deleteChat(ctx context.Context, call registry.Call, in oneChat) (deletedChat, error) {
	call = p.callIn(call, in.Key)
	gone, err := p.Chats.Delete(ctx, call, in.Chat)
	if err != nil {
		return deletedChat{}, err
	}
	if call.Caller.Session = gone.Session; gone.Kind == run.ByChat {
		_, err = p.Sessions.End(ctx, call)
		fault.Note(ctx, "could not end a chat's browser", err)
	}
	return deletedChat{true}, nil
}
