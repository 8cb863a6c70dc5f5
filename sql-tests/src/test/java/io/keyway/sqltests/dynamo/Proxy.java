package io.keyway.sqltests.dynamo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands on loopback between the driver and a test server. Records requests, and injects faults.
 */
public final class Proxy implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();

  static {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** One request, as the driver sent it. */
  public record Request(String operation, ObjectNode body, String authorization) {
    String text(String field) {
      return body.path(field).asText();
    }

    /** An expression, with each name in place of its placeholder. */
    String expression(String field) {
      JsonNode names = body.path("ExpressionAttributeNames");
      return Pattern.compile("#\\w+")
          .matcher(text(field))
          .replaceAll(m -> Matcher.quoteReplacement(names.path(m.group()).asText()))
          .replaceAll(":v\\d+", "?");
    }
  }

  record Reply(int status, ObjectNode body) {
    /** The connection is closed without a reply. */
    static final Reply LOST = new Reply(0, null);

    static Reply error(int status, String type, String message) {
      return new Reply(
          status,
          JSON.createObjectNode()
              .put("__type", "com.amazonaws.dynamodb.v20120810#" + type)
              .put("message", message));
    }

    static Reply ok(ObjectNode body) {
      return new Reply(200, body);
    }
  }

  /** Answers a request; {@code server} passes a body on. */
  interface Handler {
    Handler THROTTLE =
        (request, server) ->
            Reply.error(400, "ProvisionedThroughputExceededException", "Rate exceeded");
    Handler FAIL =
        (request, server) -> Reply.error(500, "InternalServerError", "Internal server error");
    Handler DENY = (request, server) -> Reply.error(400, "AccessDeniedException", "not authorized");
    Handler PASS = (request, server) -> server.apply(request.body());
    Handler LOSE_REQUEST = (request, server) -> Reply.LOST;
    Handler LOSE_REPLY =
        (request, server) -> {
          var unused = server.apply(request.body());
          return Reply.LOST;
        };

    Reply handle(Request request, Function<ObjectNode, Reply> server) throws Exception;

    /** Passes the request on, and edits the reply. */
    static Handler editing(Consumer<ObjectNode> edit) {
      return (request, server) -> {
        Reply reply = server.apply(request.body());
        edit.accept(reply.body());
        return reply;
      };
    }

    /** Lets another client act just before the request arrives. */
    static Handler after(Runnable other) {
      return (request, server) -> {
        other.run();
        return server.apply(request.body());
      };
    }
  }

  private final URI target;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile Semaphore turns = new Semaphore(Integer.MAX_VALUE);
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final Map<String, Queue<Handler>> next = new ConcurrentHashMap<>();
  private final Map<String, Handler> always = new ConcurrentHashMap<>();

  public Proxy(URI target) throws IOException {
    this.target = target;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Has the operation's next requests handled so, one each. */
  void next(String operation, Handler... handlers) {
    next.computeIfAbsent(operation, absent -> new ConcurrentLinkedQueue<>())
        .addAll(List.of(handlers));
  }

  void always(String operation, Handler handler) {
    always.put(operation, handler);
  }

  /** Lets only one request at a time reach the server. */
  void oneAtATime() {
    turns = new Semaphore(1, true);
  }

  /** The requests since the last call. */
  public List<Request> drain() {
    List<Request> all = List.copyOf(requests);
    requests.clear();
    return all;
  }

  List<String> drainOperations() {
    return drain().stream().map(Request::operation).toList();
  }

  List<Request> drain(String operation) {
    return drain().stream().filter(request -> request.operation().equals(operation)).toList();
  }

  /** The operations for which a handler was never used. */
  Set<String> unused() {
    return Maps.filterValues(next, handlers -> !handlers.isEmpty()).keySet();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String operation =
          exchange.getRequestHeaders().getFirst("X-Amz-Target").replaceFirst(".*\\.", "");
      Request request =
          new Request(
              operation,
              (ObjectNode) JSON.readTree(exchange.getRequestBody().readAllBytes()),
              exchange.getRequestHeaders().getFirst("Authorization"));
      requests.add(request);
      Handler handler = next.getOrDefault(operation, new ArrayDeque<>()).poll();
      Reply reply =
          (handler == null ? always.getOrDefault(operation, Handler.PASS) : handler)
              .handle(request, body -> forward(exchange, body));
      if (reply.body() != null) {
        byte[] bytes = JSON.writeValueAsBytes(reply.body());
        exchange.getResponseHeaders().set("Content-Type", "application/x-amz-json-1.0");
        exchange.sendResponseHeaders(reply.status(), bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private Reply forward(HttpExchange exchange, ObjectNode body) {
    Semaphore turn = turns;
    turn.acquireUninterruptibly();
    try {
      return send(exchange, body);
    } finally {
      turn.release();
    }
  }

  private Reply send(HttpExchange exchange, ObjectNode body) {
    try {
      HttpURLConnection connection = (HttpURLConnection) target.toURL().openConnection();
      for (String header : List.of("X-Amz-Target", "X-Amz-Date", "Authorization", "Content-Type")) {
        connection.setRequestProperty(header, exchange.getRequestHeaders().getFirst(header));
      }
      connection.setDoOutput(true);
      connection.getOutputStream().write(JSON.writeValueAsBytes(body));
      int status = connection.getResponseCode();
      try (InputStream in =
          status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
        return new Reply(
            status,
            JSON.readTree(in.readAllBytes()) instanceof ObjectNode read
                ? read
                : JSON.createObjectNode());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
