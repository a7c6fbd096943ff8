import io.modelcontextprotocol.modern.McpSchema.*;
import io.modelcontextprotocol.modern.server.InputResponses;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** The suite's server on the Java SDK's API for 2026-07-28. */
@SuppressWarnings("deprecation") // servers still use sampling
public final class Modern implements McpAsyncToolRepository {
  private final AtomicInteger cancellations = new AtomicInteger();

  private final List<McpAsyncTool> tools = List.of(
      tool(define("order", "Takes the common kinds of field.", Shop.Order.class).outputSchema(Shop.schemaOf(Shop.Receipt.class)),
          call -> CallToolResult.builder().structuredContent(Shop.order(call.arguments())).build()),
      tool(define("pay", "Takes a tagged union.", Shop.Pay.class), call -> say(Shop.pay(call.arguments()))),
      tool(define("shelve", "Takes a recursive type.", Shop.Shelve.class), call -> say(Shop.shelve(call.arguments()))),
      tool(define("parse", "Takes the library's own types.", Shop.Parse.class), call -> say(Shop.parse(call.arguments()))),
      tool(define("sign", "Asks the user to fill in a form.", Shop.Nothing.class), Modern::sign),
      tool(define("draft", "Asks the client's model for a reply.", Shop.Nothing.class), Modern::draft),
      McpAsyncTool.of(define("hold", "Reports progress, and waits to be cancelled.", Shop.Nothing.class).build(), this::hold),
      tool(define("cancelled", "Counts the calls that were cancelled.", Shop.Nothing.class), call -> say(cancellations)));

  public static void main(String[] args) throws Exception {
    var server = McpServer.builder()
        .serverInfo(Implementation.builder("java", "1").build())
        .feature(ToolsFeature.ofAsync(new Modern()))
        .build();
    if (List.of(args).contains("http")) {
      // A servlet learns that its client has gone only by writing.
      Shop.serve(HttpServletMcpTransport.builder(server).keepAliveInterval(Duration.ofMillis(100)).build());
    } else {
      new StdioMcpTransport(server, Shop.JSON).start().block();
    }
  }

  @Override
  public Mono<ToolsPage> list(McpRequestContext context, String cursor) {
    return Mono.just(ToolsPage.of(tools.stream().map(McpAsyncTool::definition).toList()));
  }

  @Override
  public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
    return Mono.justOrEmpty(tools.stream().filter(tool -> tool.definition().name().equals(name)).findFirst());
  }

  private static Tool.Builder define(String name, String description, Class<?> input) {
    return Tool.builder(name, Shop.schemaOf(input)).description(description);
  }

  private static McpAsyncTool tool(Tool.Builder definition, Function<CallToolRequest, CallToolOutcome> run) {
    return McpAsyncTool.of(definition.build(), (context, call) -> Mono.just(McpAsyncResponse.result(run.apply(call))));
  }

  private static CallToolResult say(Object text) {
    return CallToolResult.builder().addContent(TextContent.builder(text.toString()).build()).build();
  }

  private static CallToolOutcome sign(CallToolRequest call) {
    if (call.inputResponses() == null) {
      var form = ElicitFormRequest.builder("Who signs?", Shop.schemaOf(Shop.Signature.class)).build();
      return InputRequiredResult.builder().elicit("question", form).build();
    }
    var answer = InputResponses.get(call.inputResponses(), "question", ElicitResult.class, Shop.JSON);
    return say(Shop.signed(answer.action(), answer.content()));
  }

  private static CallToolOutcome draft(CallToolRequest call) {
    if (call.inputResponses() == null) {
      var message = new SamplingMessage(Role.USER, TextContent.builder("Name a tea.").build());
      return InputRequiredResult.builder().createMessage("question", CreateMessageRequest.builder(List.of(message), 9).build()).build();
    }
    var reply = InputResponses.get(call.inputResponses(), "question", CreateMessageResult.class, Shop.JSON);
    return CallToolResult.builder().addContent(reply.content()).build();
  }

  private Mono<McpAsyncResponse<CallToolOutcome>> hold(McpRequestContext context, CallToolRequest call) {
    return Mono.just(McpAsyncResponse.streaming(notifier ->
        notifier.progress(1, 2.0, "holding").then(Mono.<CallToolOutcome>never()).doOnCancel(cancellations::incrementAndGet)));
  }
}
