import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.*;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** The suite's server on the Java SDK's API for the revisions up to 2025-11-25. */
@SuppressWarnings("deprecation") // servers still use sampling
public final class Classic {
  private static final AtomicInteger cancellations = new AtomicInteger();

  private static final List<AsyncToolSpecification> tools = List.of(
      tool(define("order", "Takes the common kinds of field.", Shop.Order.class).outputSchema(Shop.schemaOf(Shop.Receipt.class)),
          (client, call) -> Mono.just(CallToolResult.builder().structuredContent(Shop.order(call.arguments())).build())),
      tool(define("pay", "Takes a tagged union.", Shop.Pay.class), (client, call) -> say(Shop.pay(call.arguments()))),
      tool(define("shelve", "Takes a recursive type.", Shop.Shelve.class), (client, call) -> say(Shop.shelve(call.arguments()))),
      tool(define("parse", "Takes the library's own types.", Shop.Parse.class), (client, call) -> say(Shop.parse(call.arguments()))),
      tool(define("sign", "Asks the user to fill in a form.", Shop.Nothing.class), Classic::sign),
      tool(define("draft", "Asks the client's model for a reply.", Shop.Nothing.class), Classic::draft),
      tool(define("hold", "Reports progress, and waits to be cancelled.", Shop.Nothing.class), Classic::hold),
      tool(define("cancelled", "Counts the calls that were cancelled.", Shop.Nothing.class), (client, call) -> say(cancellations)));

  public static void main(String[] args) throws Exception {
    if (List.of(args).contains("http")) {
      var transport = HttpServletStreamableServerTransportProvider.builder().build();
      McpServer.async(transport).serverInfo("java-classic", "1").tools(tools).build();
      Shop.serve(transport);
    } else {
      McpServer.async(new StdioServerTransportProvider(Shop.JSON)).serverInfo("java-classic", "1").tools(tools).build();
    }
  }

  private static Tool.Builder define(String name, String description, Class<?> input) {
    return Tool.builder(name, Shop.schemaOf(input)).description(description);
  }

  private static AsyncToolSpecification tool(Tool.Builder definition, BiFunction<McpAsyncServerExchange, CallToolRequest, Mono<CallToolResult>> run) {
    return new AsyncToolSpecification(definition.build(), run);
  }

  private static Mono<CallToolResult> say(Object text) {
    return Mono.just(CallToolResult.builder().addTextContent(text.toString()).build());
  }

  private static Mono<CallToolResult> sign(McpAsyncServerExchange client, CallToolRequest call) {
    var form = ElicitFormRequest.builder("Who signs?", Shop.schemaOf(Shop.Signature.class)).build();
    return client.createElicitation(form).flatMap(answer -> say(Shop.signed(answer.action(), answer.content())));
  }

  private static Mono<CallToolResult> draft(McpAsyncServerExchange client, CallToolRequest call) {
    var message = new SamplingMessage(Role.USER, TextContent.builder("Name a tea.").build());
    return client.createMessage(CreateMessageRequest.builder(List.of(message), 9).build())
        .map(reply -> CallToolResult.builder().addContent(reply.content()).build());
  }

  private static Mono<CallToolResult> hold(McpAsyncServerExchange client, CallToolRequest call) {
    return client.progressNotification(ProgressNotification.builder(call.progressToken(), 1).total(2.0).message("holding").build())
        .then(Mono.<CallToolResult>never())
        .doOnCancel(cancellations::incrementAndGet);
  }
}
