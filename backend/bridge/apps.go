package bridge

import (
	"time"

	"patchbay/backend/apphost"
	"patchbay/backend/apps"
	"patchbay/backend/platform"
)

// OpenedApp is where to show an app, and what to call it by.
type OpenedApp struct {
	ID      string `json:"id"`
	Address string `json:"address"`
}

// OpenApp serves the interface of a call's tool.
func (a *API) OpenApp(callID int64) (OpenedApp, error) {
	app, err := a.core.Apps.Open(a.ctx, callID)
	if err != nil {
		return OpenedApp{}, err
	}
	return OpenedApp{ID: app.ID, Address: app.Address}, nil
}

// CloseApp returns when the app's frame can go.
func (a *API) CloseApp(id string) { a.core.Apps.Close(id) }

// AppNews waits a second at most. Asking again shows that the page is alive.
func (a *API) AppNews(id string) (news apps.News, err error) {
	err = a.withApp(id, func(app *apphost.App) { news = app.Next(time.Second) })
	return news, err
}

// FromApp passes on what an app has posted, each message as JSON.
func (a *API) FromApp(id string, messages []string) error {
	return a.withApp(id, func(app *apphost.App) {
		for _, message := range messages {
			app.Receive(message)
		}
	})
}

// SetAppContext gives an app's theme, size and locale, as a JSON object.
func (a *API) SetAppContext(id, context string) error {
	return a.withApp(id, func(app *apphost.App) { app.SetContext(context) })
}

// SetAppMode shows an app "inline" or "fullscreen".
func (a *API) SetAppMode(id string, mode apps.Mode) error {
	return a.withApp(id, func(app *apphost.App) { app.SetMode(mode) })
}

// SettleAppLink opens the link that the user agreed to; "" refuses it.
func (a *API) SettleAppLink(id, agreedTo string) error {
	app, err := a.core.Apps.Get(id)
	if err != nil {
		return err
	}
	return app.SettleLink(agreedTo, platform.OpenURL)
}

// TakeAppFile asks where to save a file that an app offers, and returns the path; "" when the user
// cancels, or the file is a link for the browser.
func (a *API) TakeAppFile(id string, download, file int) (string, error) {
	app, err := a.core.Apps.Get(id)
	if err != nil {
		return "", err
	}
	return app.TakeFile(a.ctx, download, file, apps.Desktop{AskWhereToSave: a.window.AskWhereToSave, OpenLink: platform.OpenURL})
}

// DeclineAppDownload refuses the files that the user has not taken.
func (a *API) DeclineAppDownload(id string, download int) error {
	return a.withApp(id, func(app *apphost.App) { app.DeclineDownload(download) })
}

func (a *API) withApp(id string, use func(*apphost.App)) error {
	app, err := a.core.Apps.Get(id)
	if err == nil {
		use(app)
	}
	return err
}
