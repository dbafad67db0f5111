package org.jmca.runtime.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jmca.spi.ptl.PtlModule;
import org.junit.jupiter.api.Test;

class HostTableTest {
  @Test
  void aLargeJobFitsInOneValue() throws IOException {
    List<String> hosts = IntStream.range(0, 128_000).mapToObj(rank -> "node" + rank / 64).toList();
    byte[] table = HostTable.encode(hosts);
    assertThat(table.length).isLessThan(PtlModule.MAX_VALUE_LENGTH);
    assertThat(HostTable.decode(table, hosts.size())).isEqualTo(hosts);
  }

  @Test
  void cutRandomAndOversizedInputIsRefused() throws IOException {
    byte[] table = HostTable.encode(List.of("a", "a", "b"));
    Random random = new Random(1);
    for (int length = 0; length < table.length; length++) {
      byte[] bytes = Arrays.copyOf(table, length);
      assertThatIOException().isThrownBy(() -> HostTable.decode(bytes, 3));
      random.nextBytes(bytes);
      assertThatIOException().isThrownBy(() -> HostTable.decode(bytes, 3));
    }
    assertThatIOException().isThrownBy(() -> HostTable.decode(table, 4));
    byte[] oversized = HostTable.encode(List.of("a".repeat(1_000_000)));
    assertThatIOException().isThrownBy(() -> HostTable.decode(oversized, 1));
  }
}
