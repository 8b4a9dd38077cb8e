package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/secrets/vault"
	"selenium-flow/shared/text/names"
)

func secretCommand() *cobra.Command {
	return commandGroup("secret", "Set, list and delete the secrets that agents can type", secretSetCommand(), secretListCommand(), secretDeleteCommand())
}

func secretSetCommand() *cobra.Command {
	var description string
	var allowed, unmasked, removed []string
	cmd := &cobra.Command{
		Use:   "set NAME [KEY...]",
		Short: "Create or change a secret",
		Long: `Create or change a secret. Each KEY's value is asked for, and not shown. From a pipe,
one key takes all of standard input, and several take a line each. No value is ever
an argument, where other users and your shell's history would see it.

What is not given stays as it is. Adding an origin takes every value again. If somebody
changes the secret while you type, nothing is saved.`,
		Example: `  selenium-flow secret set shop username password --allow https://shop.example.com
  pass show shop | head -1 | selenium-flow secret set shop password
  selenium-flow secret set shop totp`,
		Args: cobra.MinimumNArgs(1),
		RunE: withAPI(asAdmin, func(cmd *cobra.Command, server api, args []string) error {
			name, err := names.Secret(args[0])
			if err != nil {
				return err
			}
			var change struct {
				secret.Change
				vault.Precondition
			}
			// Before the values, which a person may take minutes to type.
			if change.Precondition, err = currentRevision(cmd, server, name); err != nil {
				return err
			}
			if change.Keys, err = readValues(cmd, args[1:]); err != nil {
				return err
			}
			for _, key := range removed {
				change.Keys[key] = nil
			}
			if cmd.Flags().Changed("description") {
				change.Description = &description
			}
			if cmd.Flags().Changed("allow") {
				change.AllowedURLs = new(splitOrigins(allowed))
			}
			if cmd.Flags().Changed("unmasked") {
				change.Unmasked = &unmasked
			}
			var saved admin.SavedSecret
			if err := server.call(cmd.Context(), http.MethodPut, "/admin/secrets/"+name, change, &saved); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Saved %s, with the keys %s, for %s.\n", name, strings.Join(saved.Keys, ", "), sitesOf(saved.Entry))
			return nil
		}),
	}
	cmd.Flags().StringArrayVar(&allowed, "allow", nil, "An `origin` where it may be typed, such as https://example.com; these replace its allowed_urls")
	cmd.Flags().StringVar(&description, "description", "", "What agents are told about it")
	cmd.Flags().StringSliceVar(&unmasked, "unmasked", nil, "A `key` that need not be hidden in results, such as a user name")
	cmd.Flags().StringSliceVar(&removed, "remove", nil, "A `key` to remove")
	return cmd
}

// currentRevision expects the secret to stay as it is now, or to stay absent.
func currentRevision(cmd *cobra.Command, server api, name string) (vault.Precondition, error) {
	var all admin.Secrets
	err := server.call(cmd.Context(), http.MethodGet, "/admin/secrets", nil, &all)
	for _, s := range all.Secrets {
		if s.Name == name {
			return vault.Precondition{Revision: s.Revision}, err
		}
	}
	return vault.Precondition{Create: true}, err
}

func sitesOf(entry secret.Entry) string {
	return cmp.Or(strings.Join(entry.AllowedURLs, ", "), "any site")
}

func readValues(cmd *cobra.Command, keys []string) (map[string]*string, error) {
	for _, key := range keys {
		// The error must not repeat an argument, which may be key=value.
		if _, err := names.SecretKey(key); err != nil {
			return nil, fmt.Errorf("give only the keys' names, and type or pipe their values. %w", err)
		}
	}
	read := pipedValues
	if file, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		read = typedValues
	}
	values := map[string]*string{}
	if len(keys) == 0 {
		return values, nil
	}
	texts, err := read(cmd, keys)
	for i := range texts {
		values[keys[i]] = &texts[i]
	}
	return values, err
}

func typedValues(cmd *cobra.Command, keys []string) (values []string, err error) {
	terminal := int(cmd.InOrStdin().(*os.File).Fd())
	// In raw mode Ctrl-C ends the read, and the terminal is always put back.
	was, err := term.MakeRaw(terminal)
	if err != nil {
		return nil, err
	}
	defer func() { _ = term.Restore(terminal, was) }()
	prompt := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{cmd.InOrStdin(), cmd.ErrOrStderr()}, "")
	for _, key := range keys {
		value, err := prompt.ReadPassword(key + ": ")
		if err != nil {
			return nil, errors.New("stopped, and nothing was changed")
		}
		values = append(values, value)
	}
	return values, nil
}

func pipedValues(cmd *cobra.Command, keys []string) ([]string, error) {
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), registry.MaxBody))
	if err != nil {
		return nil, err
	}
	text, err := secret.Text(data)
	if err != nil {
		return nil, fmt.Errorf("standard input cannot be used: %w", err)
	}
	if len(keys) == 1 {
		return []string{text}, nil
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	if len(lines) != len(keys) {
		return nil, fmt.Errorf("standard input has %d lines for %d keys: give one line for each, in their order", len(lines), len(keys))
	}
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return lines, nil
}

func secretListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the secrets, without their values", Args: cobra.NoArgs,
		Example: "  selenium-flow secret list",
		RunE: withAPI(asAdmin, func(cmd *cobra.Command, server api, _ []string) error {
			var all admin.Secrets
			if err := server.call(cmd.Context(), http.MethodGet, "/admin/secrets", nil, &all); err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tKEYS\tSOURCE\tFLOWS\tALLOWED ON")
			for _, s := range all.Secrets {
				allowed := sitesOf(s.Entry)
				if s.Refused != "" {
					allowed = "nothing: " + s.Refused
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", plain(s.Name), plain(strings.Join(s.Keys, ",")), s.Source, len(s.Uses), plain(allowed))
			}
			for _, missing := range all.Undefined {
				fmt.Fprintf(table, "%s\t\tnot defined\t%d\t\n", plain(missing.Name), len(missing.Uses))
			}
			return table.Flush()
		}),
	}
}

func secretDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete NAME", Short: "Delete a secret for good", Args: cobra.ExactArgs(1),
		Example: "  selenium-flow secret delete shop",
		RunE: withAPI(asAdmin, func(cmd *cobra.Command, server api, args []string) error {
			name, err := names.Secret(args[0])
			if err != nil {
				return err
			}
			var answer admin.DeletedSecret
			if err := server.call(cmd.Context(), http.MethodDelete, "/admin/secrets/"+name, nil, &answer); err != nil {
				return err
			}
			if !answer.Deleted {
				return fmt.Errorf("there is no secret named %s: selenium-flow secret list shows them", name)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Deleted %s.\n", name)
			return nil
		}),
	}
}

var originAndComma = regexp.MustCompile(`^[^/]+//[^/?#,]+/?,`)

// splitOrigins takes origins with commas between them, but leaves a comma in an address's path or query.
func splitOrigins(values []string) []string {
	origins := []string{}
	for _, value := range values {
		if originAndComma.MatchString(value) {
			origins = append(origins, strings.Split(value, ",")...)
		} else if value != "" {
			origins = append(origins, value)
		}
	}
	return origins
}
