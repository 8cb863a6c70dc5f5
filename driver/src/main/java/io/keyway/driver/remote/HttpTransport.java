package io.keyway.driver.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.keyway.driver.files.FileAccess;
import io.keyway.driver.files.UserPath;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.HttpsSupport;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Carries one connection's calls over HTTP. None is sent twice, since it may have been run. */
final class HttpTransport implements AutoCloseable {
  /** The timeout for calls that a working server answers at once. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private final URI endpoint;
  private final String connection = UUID.randomUUID().toString();
  private final String authorization;
  private final CloseableHttpClient http;

  HttpTransport(URI server, Settings settings) {
    this.endpoint = server.resolve(Protocol.PATH);
    byte[] login = ("keyway:" + settings.get(Setting.PASSWORD)).getBytes(UTF_8);
    this.authorization = "Basic " + Base64.getEncoder().encodeToString(login);
    // Threads that share the connection must not take the socket that a cancel needs.
    var pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setMaxConnPerRoute(Integer.MAX_VALUE)
            .setMaxConnTotal(Integer.MAX_VALUE)
            .setDefaultConnectionConfig(
                ConnectionConfig.custom()
                    .setConnectTimeout(Timeout.of(PATIENCE))
                    .setSocketTimeout(Timeout.of(PATIENCE))
                    .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                    .build());
    String trusted = settings.get(Setting.TRUSTED_CERTIFICATE);
    pool.setTlsSocketStrategy(
        new DefaultClientTlsStrategy(
            trusted.isEmpty()
                ? SSLContexts.createSystemDefault()
                : trusting(FileAccess.ANYWHERE.resolve(trusted)),
            HostnameVerificationPolicy.BOTH,
            HttpsSupport.getDefaultHostnameVerifier()));
    this.http =
        HttpClients.custom()
            .setConnectionManager(pool.build())
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .build();
  }

  /** Posts a call, and waits for its reply: with a zero timeout, until {@link #close}. */
  <T> Protocol.Reply<T> post(RemoteCall call, Class<T> value, Duration timeout) throws IOException {
    byte[] body = encode(new Protocol.Request(connection, call));
    HttpPost post = new HttpPost(endpoint);
    post.setHeader(HttpHeaders.AUTHORIZATION, authorization);
    post.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_JSON));
    post.setConfig(
        RequestConfig.custom()
            .setAuthenticationEnabled(false)
            .setProtocolUpgradeEnabled(false)
            .setResponseTimeout(Timeout.of(timeout))
            .build());
    JavaType reply =
        Protocol.JSON.getTypeFactory().constructParametricType(Protocol.Reply.class, value);
    try {
      return http.execute(post, response -> Protocol.JSON.readValue(content(response), reply));
    } catch (IllegalStateException closed) {
      throw new IOException(closed.getMessage(), closed);
    }
  }

  /** A request that is too large is refused before all of it takes memory. */
  private static byte[] encode(Protocol.Request request) throws IOException {
    ByteArrayOutputStream body =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (size() + length > Protocol.MAX_REQUEST_BYTES) {
              throw new KeywayException(SqlState.LIMIT_EXCEEDED, Protocol.TOO_LARGE);
            }
            super.write(bytes, offset, length);
          }
        };
    Protocol.JSON.writer().without(SerializationFeature.WRAP_EXCEPTIONS).writeValue(body, request);
    return body.toByteArray();
  }

  /** Also fails the calls that are waiting. */
  @Override
  public void close() {
    http.close(CloseMode.IMMEDIATE);
  }

  private static InputStream content(ClassicHttpResponse response) throws IOException {
    return switch (response.getCode()) {
      case HttpStatus.SC_OK -> response.getEntity().getContent();
      case HttpStatus.SC_UNAUTHORIZED ->
          throw new KeywayException(
              SqlState.BAD_PASSWORD,
              "The server's password is missing or wrong. Give it as the password property.");
      case HttpStatus.SC_TOO_MANY_REQUESTS ->
          throw new KeywayException(SqlState.CONNECTION_REFUSED, Protocol.TOO_MANY_GUESSES);
      case HttpStatus.SC_FORBIDDEN ->
          throw new KeywayException(
              SqlState.CONNECTION_REFUSED,
              "The server refused the request. One that has no password answers only to localhost"
                  + " and loopback addresses.");
      default ->
          throw new IOException(
              "it answered HTTP %d, so it is not a server for this version of Keyway"
                  .formatted(response.getCode()));
    };
  }

  private static SSLContext trusting(Path file) {
    try (InputStream pem = Files.newInputStream(file)) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trusted.setCertificateEntry("certificate" + trusted.size(), each);
      }
      return SSLContexts.custom().loadTrustMaterial(trusted, null).build();
    } catch (IOException | GeneralSecurityException e) {
      String why = e instanceof IOException io ? UserPath.explain(io) : "it is not a PEM file";
      throw new KeywayException(
          SqlState.CANNOT_CONNECT,
          "Cannot read trusted_certificate %s: %s.".formatted(file, why),
          e);
    }
  }
}
