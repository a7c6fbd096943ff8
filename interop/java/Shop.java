import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.NOT_REQUIRED;

import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.swagger2.Swagger2Module;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.Servlet;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** What the two Java servers share: their types, the schemas of those, and the web server. */
final class Shop {
  static final McpJsonMapper JSON = McpJsonDefaults.getMapper();

  enum Size { small, large }

  record Address(String city, @Schema(requiredMode = NOT_REQUIRED, nullable = true) Integer floor) {}

  record Order(
      @Schema(pattern = "^[A-Z]{3}-[0-9]{3}$") String sku,
      @Schema(minimum = "5", maximum = "99") int quantity,
      Size size,
      Address to,
      List<String> tags,
      Map<String, Double> extras,
      @Schema(requiredMode = NOT_REQUIRED, nullable = true) String note) {}

  record Receipt(String sku, int quantity) {}

  record Card(@Schema(allowableValues = "card") String kind, LocalDate expires) {}

  record Voucher(@Schema(allowableValues = "voucher") String kind, String code) {}

  record Pay(@Schema(oneOf = {Card.class, Voucher.class}) Object by) {}

  record Category(String name, List<Category> children) {}

  record Shelve(Category category) {}

  record LibraryTypes(
      Instant at, OffsetDateTime zoned, Duration lasts, BigDecimal price, UUID id, URI site, Set<Size> distinct, Map<String, Object> anything) {}

  record Parse(LibraryTypes values) {}

  record Signature(String name, @Schema(requiredMode = NOT_REQUIRED) int copies) {}

  record Nothing() {}

  static Map<String, Object> schemaOf(Class<?> type) {
    var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
        .with(Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES)
        .with(new Swagger2Module());
    config.forFields()
        .withDefaultResolver(field -> field.getName().equals("copies") ? 2 : null)
        .withRequiredCheck(field -> {
          var annotation = field.getAnnotation(Schema.class);
          return annotation == null || annotation.requiredMode() != NOT_REQUIRED;
        });
    return JSON.convertValue(new SchemaGenerator(config.build()).generateSchema(type), new TypeRef<>() {});
  }

  static Receipt order(Map<String, Object> arguments) {
    var order = JSON.convertValue(arguments, Order.class);
    return new Receipt(order.sku(), order.quantity());
  }

  static Object pay(Map<String, Object> arguments) {
    return ((Map<?, ?>) arguments.get("by")).get("kind");
  }

  static String shelve(Map<String, Object> arguments) {
    return JSON.convertValue(arguments, Shelve.class).category().name();
  }

  static String parse(Map<String, Object> arguments) {
    JSON.convertValue(arguments, Parse.class);
    return "parsed";
  }

  static String signed(Enum<?> action, Map<String, Object> content) {
    return content == null ? action.name().toLowerCase() : content.get("name") + " " + content.get("copies");
  }

  static void serve(Servlet servlet) throws LifecycleException {
    var tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    var mounted = Tomcat.addServlet(tomcat.addContext("", null), "mcp", servlet);
    mounted.setAsyncSupported(true);
    mounted.addMapping("/*");
    tomcat.start();
    System.out.println("http://127.0.0.1:" + tomcat.getConnector().getLocalPort());
    tomcat.getServer().await();
  }
}
