package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"selenium-flow/shared/config/settings"
)

func settingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "settings",
		Short: "Print the settings that serve would use, and where each comes from",
		Long: `Print the settings that serve would use with the same file, environment and
flags, and where each comes from. Tokens and the credentials in URLs are masked.`,
		Example: "  selenium-flow settings --config-file flow.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			doc, err := resolveSettings(cmd)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "KEY\tSOURCE\tVALUE")
			for _, key := range settings.Keys() {
				fmt.Fprintf(table, "%s\t%s\t%s\n", key.Name, doc.Sources[key.Name], cmp.Or(doc.Shown(key), "(unset)"))
			}
			return table.Flush()
		},
	}
	addSettingFlags(cmd)
	return cmd
}

// addSettingFlags takes every setting as text, because the flag package would
// quote a value that it cannot parse.
func addSettingFlags(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	for _, key := range settings.Keys() {
		usage := key.Doc
		if key.Default != "" {
			usage += " (default " + key.Default + ")"
		}
		if cmd.Flags().String(key.Flag(), "", usage); key.Switch {
			cmd.Flag(key.Flag()).NoOptDefVal = "true"
		}
	}
}

func resolveSettings(cmd *cobra.Command) (settings.Document, error) {
	flags := map[string]string{}
	for _, key := range settings.Keys() {
		flags[key.Flag()] = cmd.Flag(key.Flag()).Value.String()
	}
	return settings.Resolve(os.Getenv, flags)
}

// flagOrEnv treats blank as unset, as the settings do.
func flagOrEnv(cmd *cobra.Command, flag, variable string) string {
	return cmp.Or(strings.TrimSpace(cmd.Flag(flag).Value.String()), strings.TrimSpace(os.Getenv(variable)))
}
