package infra

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/constructs-go/constructs/v10"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// tokens holds the secrets by their names in the topology.
type tokens map[string]awssecretsmanager.Secret

// newTokens has AWS generate each value, so that none passes through this machine.
// A change to how they are generated would replace every deployment's tokens.
func newTokens(scope constructs.Construct, cfg settings.Stack) tokens {
	made := tokens{}
	for _, name := range []string{topology.Token, topology.AdminToken, topology.LinkKey} {
		made[name] = awssecretsmanager.NewSecret(scope, &name, &awssecretsmanager.SecretProps{
			SecretName: new(cfg.Name + "/" + name),
			GenerateSecretString: &awssecretsmanager.SecretStringGenerator{
				PasswordLength: new(48.0), ExcludePunctuation: new(true),
			},
		})
	}
	accept(scope, "SMG4", "Clients and issued links hold these values, so rotating them unasked would lock the clients out.")
	return made
}
