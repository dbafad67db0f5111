package org.jmca.itests.launch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rank whose launcher has left it bad variables, or has gone, says so. */
class BrokenLinksIT {
  @ParameterizedTest
  @CsvSource({
    "PMI_FD=x PMI_RANK=0 PMI_SIZE=1, PMI_FD does not hold a number",
    "PMI_FD=0 PMI_RANK=2 PMI_SIZE=2, has no link to the others",
    "PMI_PORT=127.0.0.1:PORT PMI_ID=0, 127.0.0.1",
    "JMCA_LAUNCHER_PORT=PORT JMCA_RANK=0 JMCA_JOB_SECRET=s, cannot join jmca run"
  })
  void initFails(String variables, String told) throws IOException {
    // It holds the port, and does not listen.
    try (Socket gone = new Socket()) {
      gone.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Launch rank = Launch.singleton(Hello.class);
      for (String variable : variables.split(" ", -1)) {
        String[] parts = variable.split("=", 2);
        rank.env(parts[0], parts[1].replace("PORT", "" + gone.getLocalPort()));
      }
      rank.run().assertFailed(told);
    }
  }
}
