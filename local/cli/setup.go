package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"selenium-flow/local/setup"
)

func setupCommand() *cobra.Command {
	var both, recorder bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install what serve needs and this machine lacks",
		Long: `Install what serve needs and this machine lacks: Node.js, Java, dynalite, the
Selenium Grid, and Chrome and Firefox with their drivers. It uses what is already
there. The rest goes into your cache folder ($` + setup.EnvCacheDir + `), or comes from apt-get
when you are root or sudo asks for no password.`,
		Example: "  selenium-flow setup\n  " + setup.EnvGridJar + "=./selenium-server.jar selenium-flow setup",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := setup.InstallMissing(cmd.Context(), cmd.ErrOrStderr())
			if err == nil && recorder {
				_, err = setup.FFmpeg(cmd.Context(), cmd.ErrOrStderr())
			}
			if err != nil {
				return err
			}
			_, lacking := report.Toolchain(setup.BothBrowsers)
			if lacking == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "Everything is installed.")
				return nil
			}
			if both {
				return lacking
			}
			if _, err := report.Toolchain(setup.OneBrowser); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "serve can run with one browser; %v\n", lacking)
			return nil
		},
	}
	cmd.Flags().BoolVar(&both, "both-browsers", false, "Fail unless both Chrome and Firefox are usable")
	cmd.Flags().BoolVar(&recorder, "recorder", false, "Install ffmpeg too, which recording.enabled needs")
	return cmd
}
