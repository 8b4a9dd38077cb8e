package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"selenium-flow/local/cli/clients"
	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/text/charset"
)

func stdioCommand() *cobra.Command {
	var tools string
	cmd := &cobra.Command{
		Use:   "stdio",
		Short: "Speak MCP on standard input and output, for a client that cannot use a URL",
		Example: `  selenium-flow stdio --workspace shop
  SF_TOKEN=... selenium-flow stdio --url https://flow.example.com --tools core`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			target, err := findTarget(cmd, asCaller)
			if err != nil {
				return err
			}
			transport := mcp.IOTransport{Reader: io.NopCloser(charset.NewReader(cmd.InOrStdin())), Writer: unclosed{cmd.OutOrStdout()}}
			client, err := transport.Connect(cmd.Context())
			if err != nil {
				return err
			}
			return (&bridge{target: target, tools: tools, client: client}).run(cmd.Context())
		},
	}
	addServerFlags(cmd)
	cmd.Flags().StringVar(&tools, "tools", "", "core lists only what browsing needs")
	return cmd
}

// unclosed is standard output, which outlives the connection.
type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// bridge passes each message on by itself, so that a long call holds up no other, and
// a server that was down for one is tried again for the next.
type bridge struct {
	target  clients.Target
	tools   string
	client  mcp.Connection
	session atomic.Value
}

func (b *bridge) run(ctx context.Context) error {
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		message, err := b.client.Read(ctx)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("standard input must hold one JSON-RPC message a line: %w", err)
		}
		// The server asks nothing, and keeps nothing that a notification could change.
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			calls.Go(func() {
				if err := b.pass(ctx, request); err != nil {
					_ = b.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: b.failure(err)})
				}
			})
		}
	}
}

// failure keeps the code, the words and the data of a request that the server refused.
func (b *bridge) failure(err error) *jsonrpc.Error {
	if refused, ok := errors.AsType[rpcRefusal](err); ok {
		return refused.answer
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("The request to %s failed (%v). Check that it is running, and the token. "+
		"If it was reached, an action may have taken effect, so read the page before you repeat one.", b.target.URL, err)}
}

// rpcRefusal is the server's own account of why a request failed.
type rpcRefusal struct{ answer *jsonrpc.Error }

func (r rpcRefusal) Error() string { return r.answer.Message }

// refusalOf reads an answer with an error's status. Anything but the server's own JSON leaves the status.
func refusalOf(answer *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(answer.Body, 1<<20))
	var overRPC struct{ Error *jsonrpc.Error }
	var overHTTP httpjson.Failure
	switch {
	case answer.StatusCode == http.StatusUnauthorized:
	case json.Unmarshal(body, &overRPC) == nil && overRPC.Error != nil:
		return rpcRefusal{overRPC.Error}
	case json.Unmarshal(body, &overHTTP) != nil || overHTTP.Error == "":
	case answer.StatusCode < http.StatusInternalServerError:
		return rpcRefusal{&jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: overHTTP.Error}}
	default:
		return rpcRefusal{&jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: overHTTP.Error}}
	}
	return errors.New(answer.Status)
}

// pass sends back the server's progress and its answer.
func (b *bridge) pass(ctx context.Context, request *jsonrpc.Request) error {
	server, err := (&mcp.StreamableClientTransport{Endpoint: b.target.MCPURL(), HTTPClient: &http.Client{Transport: b}, MaxRetries: -1}).Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = server.Close() }()
	for err = server.Write(ctx, request); err == nil; {
		var message jsonrpc.Message
		if message, err = server.Read(ctx); err == nil {
			err = b.client.Write(ctx, message)
		}
		if _, answered := message.(*jsonrpc.Response); answered {
			return nil
		}
	}
	return err
}

func (b *bridge) RoundTrip(request *http.Request) (*http.Response, error) {
	const sessionHeader = "Mcp-Session-Id"
	request = request.Clone(request.Context())
	session, _ := b.session.Load().(string)
	for name, value := range map[string]string{"Sf-Workspace": b.target.Workspace, "Sf-Tools": b.tools, sessionHeader: session} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	// A redirect to another host gets no token.
	if b.target.Token != "" && request.Response == nil {
		request.Header.Set("Authorization", "Bearer "+b.target.Token)
	}
	answer, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && answer.StatusCode >= http.StatusBadRequest {
		defer func() { _ = answer.Body.Close() }()
		return nil, refusalOf(answer)
	}
	if err == nil && answer.Header.Get(sessionHeader) != "" {
		b.session.Store(answer.Header.Get(sessionHeader))
	}
	return answer, err
}
