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

// Link hints connect to a host whatever a page's policy says. A shared worker gets a
// process of its own, which outlasts its app.
static void disable_features(WebKitWebView *view) {
	WebKitFeatureList *features = webkit_settings_get_all_features();
	for (gsize i = 0; i < webkit_feature_list_get_length(features); i++) {
		WebKitFeature *feature = webkit_feature_list_get(features, i);
		const char *name = webkit_feature_get_identifier(feature);
		if (g_str_has_prefix(name, "LinkPreconnect") || g_str_has_prefix(name, "LinkDNSPrefetch") || g_str_has_prefix(name, "SharedWorker")) {
			webkit_settings_set_feature_enabled(webkit_web_view_get_settings(view), feature, FALSE);
		}
	}
	webkit_feature_list_unref(features);
}

// GTK would give a shortcut to the menu before the page, which alone knows what has the
// focus. Apart from the window, the menus still show their keys.
static void leave_keys_to_page(WebKitWebView *view) {
	GtkWidget *window = gtk_widget_get_toplevel(GTK_WIDGET(view));
	for (GSList *groups; (groups = gtk_accel_groups_from_object(G_OBJECT(window)));) {
		gtk_window_remove_accel_group(GTK_WINDOW(window), groups->data);
	}
}

// The rest of WebKit's menu would navigate, reload or download.
static gboolean keep_clipboard_items(WebKitWebView *view, WebKitContextMenu *menu) {
	for (guint i = webkit_context_menu_get_n_items(menu); i-- > 0;) {
		WebKitContextMenuItem *item = webkit_context_menu_get_item_at_position(menu, i);
		switch (webkit_context_menu_item_get_stock_action(item)) {
		case WEBKIT_CONTEXT_MENU_ACTION_CUT:
		case WEBKIT_CONTEXT_MENU_ACTION_COPY:
		case WEBKIT_CONTEXT_MENU_ACTION_PASTE:
		case WEBKIT_CONTEXT_MENU_ACTION_SELECT_ALL:
			break;
		default:
			webkit_context_menu_remove(menu, item);
		}
	}
	return webkit_context_menu_get_n_items(menu) == 0;
}

// For zoom and editing. The window has one web view for all its life.
static WebKitWebView *page;

static gboolean zoom(gpointer percent) {
	webkit_web_view_set_zoom_level(page, GPOINTER_TO_INT(percent) / 100.0);
	return G_SOURCE_REMOVE;
}

static gboolean edit(gpointer command) {
	webkit_web_view_execute_editing_command(page, command);
	free(command);
	return G_SOURCE_REMOVE;
}

static void grey_out_in(GtkWidget *widget, gpointer labels) {
	GtkWidget *submenu = GTK_IS_MENU_ITEM(widget) ? gtk_menu_item_get_submenu(GTK_MENU_ITEM(widget)) : NULL;
	if (submenu) {
		grey_out_in(submenu, labels);
	} else if (GTK_IS_SEPARATOR_MENU_ITEM(widget) || WEBKIT_IS_WEB_VIEW(widget)) {
		return;
	} else if (GTK_IS_MENU_ITEM(widget)) {
		gtk_widget_set_sensitive(widget, !g_strv_contains(labels, gtk_menu_item_get_label(GTK_MENU_ITEM(widget))));
	} else if (GTK_IS_CONTAINER(widget)) {
		gtk_container_foreach(GTK_CONTAINER(widget), grey_out_in, labels);
	}
}

static gboolean grey_out(gpointer lines) {
	gchar **labels = g_strsplit(lines, "\n", -1);
	grey_out_in(gtk_widget_get_toplevel(GTK_WIDGET(page)), labels);
	g_strfreev(labels);
	free(lines);
	return G_SOURCE_REMOVE;
}

static void confine(WebKitWebView *view) {
	page = view;
	leave_keys_to_page(view);
	g_signal_connect(view, "context-menu", G_CALLBACK(keep_clipboard_items), NULL);
	hide_channel(view);
	disable_features(view);
	// All that it loads is at hand in the program, so a cache would only hold on to closed images.
	webkit_web_context_set_cache_model(webkit_web_view_get_context(view), WEBKIT_CACHE_MODEL_DOCUMENT_VIEWER);
}

static void zoom_later(int percent) { g_idle_add_full(G_PRIORITY_HIGH, zoom, GINT_TO_POINTER(percent), NULL); }
static void edit_later(char *command) { g_idle_add(edit, command); }
static void grey_out_later(char *lines) { g_idle_add(grey_out, lines); }
static void restart_later(void) { g_idle_add(find_web_view, restart); }
static void confine_later(void) { g_idle_add_full(G_PRIORITY_HIGH, find_web_view, confine, NULL); }
*/
import "C"

import (
	"context"
	"maps"
	"math"
	"os"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
)

// withoutGL keeps this process from drawing with a GPU that the web view is told not to use.
// Naming a false WEBKIT_WEB_RENDER_DEVICE_FILE would spare it the drivers too, but the page
// then never learns that the desktop is dark.
var withoutGL = map[string]string{"GDK_GL": "disable", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}

// optimiseLate leaves JavaScriptCore's optimising compiler to code that is really hot, such as
// an app's drawing. By default it takes a third of the page's processor time, and wins none back.
var optimiseLate = map[string]string{
	"JSC_thresholdForOptimizeAfterWarmUp":     "50000",
	"JSC_thresholdForOptimizeAfterLongWarmUp": "50000",
	"JSC_thresholdForOptimizeSoon":            "50000",
}

// prepareWebView is called before the window exists, and takes effect ahead of
// its first page. loaded keeps the settings from programs that are started later.
func prepareWebView() (loaded func()) {
	var ours []string
	settings := maps.Clone(withoutGL)
	maps.Copy(settings, optimiseLate)
	for name, value := range settings {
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

// Zoom scales the page as a browser does.
func (a *app) Zoom(factor float64) bool {
	C.zoom_later(C.int(math.Round(factor * 100)))
	return true
}

// redrawMenus changes GTK's items in place. Wails' own update builds a menu bar that it never shows.
func (a *app) redrawMenus() {
	var labels []string
	for _, item := range a.items {
		if item.Disabled {
			labels = append(labels, item.Label)
		}
	}
	C.grey_out_later(C.CString(strings.Join(labels, "\n")))
}

func addClipboardItems(edit *menu.Menu) {
	add := func(title, key, command string) {
		edit.AddText(title, keys.CmdOrCtrl(key), func(*menu.CallbackData) { C.edit_later(C.CString(command)) })
	}
	edit.AddSeparator()
	add("Cut", "x", "Cut")
	add("Copy", "c", "Copy")
	add("Paste", "v", "Paste")
	add("Select all", "a", "SelectAll")
}
