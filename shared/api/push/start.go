package push

import (
	"log/slog"
	"os"

	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
)

// MustStart wires the two functions of the push, which need the table and nothing
// else of the product. If it cannot, it logs the reason and ends the process.
func MustStart() (Socket, Publisher) {
	slog.SetDefault(calllog.NewLogger(os.Stdout, &slog.LevelVar{}))
	cloud, err := awsenv.Config()
	if err != nil {
		slog.Error("cannot start", "reason", err.Error())
		os.Exit(1)
	}
	records := store.New(awsenv.DynamoDB(cloud), os.Getenv(topology.EnvTable))
	return Socket{records}, Publisher{records, Connections{os.Getenv(topology.EnvConnectionsURL), cloud}}
}
