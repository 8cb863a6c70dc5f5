package io.keyway.driver.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.google.common.net.HttpHeaders;
import com.google.protobuf.InvalidProtocolBufferException;
import io.keyway.driver.remote.Protocol;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.HeapReserve;
import java.io.IOException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.server.AvaticaHandler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.AbstractHandler;

/** Reads each request that passes the filter, and answers in Keyway's or Avatica's protocol. */
final class HttpEndpoint extends AbstractHandler implements AvaticaHandler {
  private static final String JSON = "application/json";
  private static final String NO_ROOM =
      "The request is too large for the server's heap, and nothing was run. Split the batch, or raise the server's -Xmx.";

  /**
   * The heap that a request takes for each value and each byte, and one of Avatica's for each byte.
   */
  private static final long VALUE_BYTES = 150;

  private static final long TEXT_GROWTH = 4;
  private static final long THIN_GROWTH = 20;

  private static final ObjectReader REQUESTS =
      Protocol.JSON
          .readerFor(Protocol.Request.class)
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private final RequestFilter filter;
  private final DriverService driver;
  private final JsonHandler json;
  private final ProtobufHandler protobuf;

  HttpEndpoint(RequestFilter filter, ClientRegistry clients) {
    this.filter = filter;
    this.driver = new DriverService(clients);
    Service thin = new ThinClientService(clients);
    this.json = new JsonHandler(thin, NoopMetricsSystem.getInstance());
    this.protobuf =
        new ProtobufHandler(thin, new ProtobufTranslationImpl(), NoopMetricsSystem.getInstance());
  }

  @Override
  public void handle(
      String path, Request base, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    base.setHandled(true);
    RequestFilter.Refusal refusal = filter.check(request, base.getHttpChannel().getEndPoint());
    if (refusal != null) {
      refuse(response, refusal);
      return;
    }
    byte[] body = request.getInputStream().readNBytes(Protocol.MAX_REQUEST_BYTES + 1);
    if (body.length > Protocol.MAX_REQUEST_BYTES) {
      refuse(response, RequestFilter.TOO_LARGE);
    } else if (path.equals("/" + Protocol.PATH)) {
      if (fitsInHeap(body)) {
        answerDriver(body, response);
      } else {
        send(
            response,
            HttpServletResponse.SC_OK,
            JSON,
            Protocol.JSON.writeValueAsBytes(
                new Protocol.Reply<>(
                    null,
                    Protocol.Failure.of(new KeywayException(SqlState.OUT_OF_MEMORY, NO_ROOM)),
                    null)));
      }
    } else if (!path.equals("/")) {
      refuse(
          response, new RequestFilter.Refusal(HttpServletResponse.SC_NOT_FOUND, "No such path."));
    } else if (!HeapReserve.hasRoomFor(THIN_GROWTH * body.length)) {
      refuse(
          response,
          new RequestFilter.Refusal(HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE, NO_ROOM));
    } else {
      // Apache's client labels both of its serializations as plain bytes.
      answerThin(
          body,
          RequestFilter.mediaType(request).equals(JSON) || (body.length > 0 && body[0] == '{'),
          response);
    }
  }

  /** Each value of a batch is a few bytes of JSON, and several objects once it is read. */
  private static boolean fitsInHeap(byte[] body) {
    long values = 0;
    boolean quoted = false;
    for (int i = 0; i < body.length; i++) {
      quoted ^= body[i] == '"';
      values += !quoted && (body[i] == ',' || body[i] == '[') ? 1 : 0;
      i += body[i] == '\\' ? 1 : 0;
    }
    return HeapReserve.hasRoomFor(VALUE_BYTES * values + TEXT_GROWTH * body.length);
  }

  private void answerThin(byte[] body, boolean isJson, HttpServletResponse response)
      throws IOException {
    String text = isJson ? new String(body, UTF_8) : "";
    boolean sound;
    try {
      sound = !(isJson ? ClassNameGuard.inJson(text) : ClassNameGuard.inProtobuf(body));
    } catch (JacksonException | InvalidProtocolBufferException e) {
      sound = false;
    }
    if (!sound) {
      refuse(
          response,
          new RequestFilter.Refusal(
              HttpServletResponse.SC_BAD_REQUEST,
              "Not an Avatica request, or one that names a Java class."));
    } else if (isJson) {
      var answer = json.apply(text);
      send(response, answer.getStatusCode(), JSON, answer.getResponse().getBytes(UTF_8));
    } else {
      var answer = protobuf.apply(body);
      send(response, answer.getStatusCode(), "application/octet-stream", answer.getResponse());
    }
  }

  /** Ignored: the metadata serves to balance load over several servers, and there is only one. */
  @Override
  public void setServerRpcMetadata(Service.RpcMetadataResponse metadata) {}

  private void answerDriver(byte[] body, HttpServletResponse response) throws IOException {
    Protocol.Request request;
    try {
      request = REQUESTS.readValue(body);
    } catch (JacksonException e) {
      refuse(
          response,
          new RequestFilter.Refusal(HttpServletResponse.SC_BAD_REQUEST, "Not a Keyway call."));
      return;
    }
    byte[] reply = Protocol.JSON.writeValueAsBytes(driver.answer(request));
    send(response, HttpServletResponse.SC_OK, JSON, reply);
  }

  private static void refuse(HttpServletResponse response, RequestFilter.Refusal refusal)
      throws IOException {
    if (refusal.status() == HttpServletResponse.SC_UNAUTHORIZED) {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"Keyway\", charset=\"UTF-8\"");
    }
    // The body may be unread, and then the socket cannot carry another request.
    response.setHeader(HttpHeaders.CONNECTION, "close");
    send(response, refusal.status(), "text/plain", (refusal.reason() + "\n").getBytes(UTF_8));
  }

  private static void send(HttpServletResponse response, int status, String type, byte[] body)
      throws IOException {
    response.setStatus(status);
    response.setContentType(type);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
