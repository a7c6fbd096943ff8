package vault

import secretservice "github.com/zalando/go-keyring/secret_service"

// wouldPrompt reports whether using the keyring would show its prompt.
func wouldPrompt() bool {
	service, err := secretservice.NewSecretService()
	if err != nil {
		return false
	}
	locked, err := service.GetLoginCollection().GetProperty("org.freedesktop.Secret.Collection.Locked")
	return err == nil && locked.Value() == true
}
