//go:build desktop || dev

package main

/*
#cgo pkg-config: gtk+-3.0 webkit2gtk-4.1
#include <webkit2/webkit2.h>

typedef void (*change)(WebKitWebView *);

static void visit(GtkWidget *widget, gpointer apply) {
	if (WEBKIT_IS_WEB_VIEW(widget)) {
		((change)apply)(WEBKIT_WEB_VIEW(widget));
	} else if (GTK_IS_CONTAINER(widget)) {
		gtk_container_foreach(GTK_CONTAINER(widget), visit, apply);
	}
}

// Wails keeps its web view to itself.
static gboolean find_web_view(gpointer apply) {
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, (GFunc)visit, apply);
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void restart(WebKitWebView *view) {
	webkit_web_view_terminate_web_process(view);
	webkit_web_view_reload(view);
}

// WebKit gives every frame the channel to Go, and the script with which Wails hides
// it from frames does not always run first. So it moves to a script world that no
// page can enter, and only the top frame gets a relay to it.
static void hide_channel(WebKitWebView *view) {
	const char *world = "channel";
	const char *relay = "addEventListener('toGo', (event) => webkit.messageHandlers.external.postMessage(event.detail))";
	const char *stand_in = "Object.defineProperty(window, 'webkit', { value: { messageHandlers: { external: {"
		"postMessage: (detail) => dispatchEvent(new CustomEvent('toGo', { detail })) } } } })";
	WebKitUserContentManager *manager = webkit_web_view_get_user_content_manager(view);
	webkit_user_content_manager_unregister_script_message_handler(manager, "external");
	webkit_user_content_manager_register_script_message_handler_in_world(manager, "external", world);
	webkit_user_content_manager_add_script(manager, webkit_user_script_new_for_world(
		relay, WEBKIT_USER_CONTENT_INJECT_TOP_FRAME, WEBKIT_USER_SCRIPT_INJECT_AT_DOCUMENT_START, world, NULL, NULL));
	webkit_user_content_manager_add_script(manager, webkit_user_script_new(
		stand_in, WEBKIT_USER_CONTENT_INJECT_TOP_FRAME, WEBKIT_USER_SCRIPT_INJECT_AT_DOCUMENT_START, NULL, NULL));
}

// These connect to a host whatever a page's policy says.
static void disable_link_hints(WebKitWebView *view) {
	WebKitFeatureList *features = webkit_settings_get_all_features();
	for (gsize i = 0; i < webkit_feature_list_get_length(features); i++) {
		WebKitFeature *feature = webkit_feature_list_get(features, i);
		const char *name = webkit_feature_get_identifier(feature);
		if (g_str_has_prefix(name, "LinkPreconnect") || g_str_has_prefix(name, "LinkDNSPrefetch")) {
			webkit_settings_set_feature_enabled(webkit_web_view_get_settings(view), feature, FALSE);
		}
	}
	webkit_feature_list_unref(features);
}

static void confine(WebKitWebView *view) {
	hide_channel(view);
	disable_link_hints(view);
	// All that it loads is at hand in the program, so a cache would only hold on to closed images.
	webkit_web_context_set_cache_model(webkit_web_view_get_context(view), WEBKIT_CACHE_MODEL_DOCUMENT_VIEWER);
}

static void restart_later(void) { g_idle_add(find_web_view, restart); }
static void confine_later(void) { g_idle_add_full(G_PRIORITY_HIGH, find_web_view, confine, NULL); }
*/
import "C"

import (
	"context"
	"os"
)

// withoutGL spares this process the graphics drivers, which it would load only
// to ask about a GPU that the web view is told not to use.
var withoutGL = map[string]string{"GDK_GL": "disable", "WEBKIT_DISABLE_DMABUF_RENDERER": "1", "WEBKIT_WEB_RENDER_DEVICE_FILE": os.DevNull}

// prepareWebView is called before the window exists, and takes effect ahead of
// its first page. loaded keeps the settings from programs that are started later.
func prepareWebView() (loaded func()) {
	var ours []string
	for name, value := range withoutGL {
		if _, theirs := os.LookupEnv(name); !theirs && os.Setenv(name, value) == nil {
			ours = append(ours, name)
		}
	}
	C.confine_later()
	return func() {
		for _, name := range ours {
			_ = os.Unsetenv(name) // it fails only for a bad name
		}
	}
}

// revivePage loads the page again in a new process. Wails' own reload is a
// script, which a page that has hung or crashed never runs.
func revivePage(context.Context) { C.restart_later() }
