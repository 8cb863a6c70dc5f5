package io.keyway.driver.adapters.hibernate;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Wraps an object of Hibernate's whose interface has other methods in each version. */
final class Forwarding {
  interface Replacement {
    @Nullable Object call(Object[] arguments);
  }

  private Forwarding() {}

  /** An object of these interfaces that passes each call to the target, but for one method's. */
  static Object to(
      Object target, String replaced, Replacement replacement, Class<?>... interfaces) {
    return Proxy.newProxyInstance(
        interfaces[0].getClassLoader(),
        interfaces,
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals(replaced)
                ? replacement.call(arguments)
                : method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }
}
