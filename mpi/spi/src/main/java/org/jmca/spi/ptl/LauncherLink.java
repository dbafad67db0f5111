package org.jmca.spi.ptl;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The open link to the launcher. It belongs to the runtime and outlives any one module.
 *
 * @param protocol names what is spoken on the connection, with its version, such as {@code pmi/1}
 * @param job what the launcher told of the job
 * @param connection what closes with the link, such as a socket channel; no class of a bundle
 * @param state whatever else a successor needs, as objects of the JDK or of this SPI only
 */
public record LauncherLink(
    String protocol, JobInfo job, @Nullable Closeable connection, Map<String, Object> state)
    implements Closeable {

  public LauncherLink {
    state = Map.copyOf(state);
  }

  public LauncherLink withState(Map<String, Object> newState) {
    return new LauncherLink(protocol, job, connection, newState);
  }

  /** Throws unless a module that speaks the given protocol can take this link over. */
  public void requireProtocol(String spoken) throws IOException {
    if (!protocol.equals(spoken)) {
      throw new IOException("the link to the launcher speaks " + protocol + ", not " + spoken);
    }
  }

  @Override
  public void close() throws IOException {
    if (connection != null) {
      connection.close();
    }
  }
}
