//! The suite's server on the Rust SDK.
#![allow(dead_code, reason = "most fields are there for their schemas")]
#![allow(deprecated, reason = "servers still use sampling")]

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use rmcp::handler::server::{tool::InputResponses, wrapper::Parameters};
use rmcp::model::*;
use rmcp::schemars::{self, JsonSchema};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::{StreamableHttpService, session::local::LocalSessionManager};
use rmcp::{Json, RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
struct Order {
    #[schemars(regex(pattern = "^[A-Z]{3}-[0-9]{3}$"))]
    sku: String,
    #[schemars(range(min = 5, max = 99))]
    quantity: u8,
    size: Size,
    to: Address,
    tags: Vec<String>,
    extras: HashMap<String, f64>,
    note: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Size {
    /// A comment on a variant turns the schema's enum into a oneOf.
    Small,
    Large,
}

#[derive(Deserialize, JsonSchema)]
struct Address {
    city: String,
    floor: Option<i32>,
}

#[derive(Serialize, JsonSchema)]
struct Receipt {
    sku: String,
    quantity: u8,
}

#[derive(Deserialize, JsonSchema)]
struct Pay {
    by: Payment,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Payment {
    Card { expires: chrono::NaiveDate },
    Voucher { code: String },
}

#[derive(Deserialize, JsonSchema)]
struct Shelve {
    category: Category,
}

#[derive(Deserialize, JsonSchema)]
struct Category {
    name: String,
    children: Vec<Category>,
}

#[derive(Deserialize, JsonSchema)]
struct Parse {
    values: LibraryTypes,
}

#[derive(Deserialize, JsonSchema)]
struct LibraryTypes {
    at: chrono::DateTime<chrono::Utc>,
    local: chrono::NaiveDateTime,
    opens: chrono::NaiveTime,
    lasts: std::time::Duration,
    ipv6: std::net::Ipv6Addr,
    address: std::net::IpAddr,
    letter: char,
    count: std::num::NonZeroU64,
    offset: std::num::NonZeroI32,
    pair: (i32, String),
    #[schemars(extend("minProperties" = 1))]
    by_number: HashMap<u32, String>,
    outcome: Result<u8, String>,
    anything: Value,
}

#[derive(Deserialize, JsonSchema)]
struct Signature {
    name: String,
    #[serde(default = "two")]
    copies: i32,
}

fn two() -> i32 {
    2
}

type Context = RequestContext<RoleServer>;
type Outcome = Result<CallToolResponse, ErrorData>;

static CANCELLATIONS: AtomicU32 = AtomicU32::new(0);

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

/// Asks in the way of the client's revision, and replies with what `read` makes of the answer.
async fn ask(context: Context, answers: InputResponses, question: InputRequest, read: fn(Value) -> String) -> Outcome {
    let answer = if context.protocol_version() < Some(ProtocolVersion::V_2026_07_28) {
        let request = serde_json::from_value(json!(question)).map_err(internal)?;
        json!(context.peer.send_request(request).await.map_err(internal)?)
    } else if let Some(answer) = answers.0.and_then(|mut all| all.remove("question")) {
        answer
    } else {
        return Ok(InputRequiredResult::from_input_requests([("question".into(), question)].into()).into());
    };
    Ok(CallToolResult::success(vec![ContentBlock::text(read(answer))]).into())
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

#[derive(Clone)]
struct Server;

#[tool_router]
impl Server {
    /// Takes the common kinds of field.
    #[tool]
    fn order(&self, Parameters(Order { sku, quantity, .. }): Parameters<Order>) -> Json<Receipt> {
        Json(Receipt { sku, quantity })
    }

    /// Takes a tagged union.
    #[tool]
    fn pay(&self, Parameters(pay): Parameters<Pay>) -> String {
        match pay.by {
            Payment::Card { .. } => "card".into(),
            Payment::Voucher { .. } => "voucher".into(),
        }
    }

    /// Takes a recursive type.
    #[tool]
    fn shelve(&self, Parameters(shelve): Parameters<Shelve>) -> String {
        shelve.category.name
    }

    /// Takes the library's own types.
    #[tool]
    fn parse(&self, _: Parameters<Parse>) -> String {
        "parsed".into()
    }

    /// Asks the user to fill in a form.
    #[tool]
    async fn sign(&self, context: Context, answers: InputResponses) -> Outcome {
        let form = ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: "Who signs?".into(),
            requested_schema: ElicitationSchema::from_type::<Signature>().map_err(internal)?,
        };
        let read = |answer: Value| match answer.get("content") {
            Some(content) => format!("{} {}", text(&content["name"]), content["copies"]),
            None => text(&answer["action"]),
        };
        ask(context, answers, InputRequest::Elicitation(ElicitRequest::new(form)), read).await
    }

    /// Asks the client's model for a reply.
    #[tool]
    async fn draft(&self, context: Context, answers: InputResponses) -> Outcome {
        let params = CreateMessageRequestParams::new(vec![SamplingMessage::user_text("Name a tea.")], 9);
        let question = InputRequest::CreateMessage(CreateMessageRequest::new(params));
        ask(context, answers, question, |reply| text(&reply["content"]["text"])).await
    }

    /// Reports progress, and waits to be cancelled.
    #[tool]
    async fn hold(&self, context: Context) -> Result<String, ErrorData> {
        let token = context.meta.get_progress_token().ok_or(internal("no progress token"))?;
        let progress = ProgressNotificationParam::new(token, 1.0).with_total(2.0).with_message("holding");
        context.peer.notify_progress(progress).await.map_err(internal)?;
        context.ct.cancelled().await;
        CANCELLATIONS.fetch_add(1, Ordering::Relaxed);
        Ok("cancelled".into())
    }

    /// Counts the calls that were cancelled.
    #[tool]
    fn cancelled(&self) -> String {
        CANCELLATIONS.load(Ordering::Relaxed).to_string()
    }
}

#[tool_handler(name = "rust", version = "1")]
impl ServerHandler for Server {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::args().any(|argument| argument == "http") {
        let service =
            StreamableHttpService::new(|| Ok(Server), LocalSessionManager::default().into(), Default::default());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        println!("http://{}", listener.local_addr()?);
        axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?;
    } else {
        Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    }
    Ok(())
}
