package org.jmca.btl.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jmca.support.net.Interfaces;
import org.jmca.support.net.Interfaces.Local;
import org.jmca.support.net.Subnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesTest {
  private static final List<Local> HOST =
      List.of(
          new Local("docker0", subnet("172.17.0.1/16")),
          new Local("eth0", subnet("10.1.2.3/20")),
          new Local("lo", subnet("127.0.0.1/8")),
          new Local("eth0", subnet("fd00::3/64")),
          new Local("lo", subnet("::1/128")));

  @ParameterizedTest
  @CsvSource({
    "'', 127.0.0.1/8, 0, true, 172.17.0.1/16 10.1.2.3/20 fd00::3/64",
    "'', docker0, 0, true, 10.1.2.3/20 fd00::3/64",
    "'', 172.16.0.0/12, 6, true, 10.1.2.3/20",
    "'', docker0 eth0, 0, true, 127.0.0.1/8",
    "ib0 eth0, '', 4, true, fd00::3/64",
    "10.1.0.0/22 fd00::/8, '', 0, true, 10.1.2.3/20 fd00::3/64",
    "10.1.2.3, '', 0, true, 10.1.2.3/20",
    "lo, '', 0, true, 127.0.0.1/8 ::1/128",
    "eth0, '', 0, false, 127.0.0.1/8",
    "0.0.0.0/0, '', 0, false, 127.0.0.1/8",
    "'', lo, 0, false, 127.0.0.1/8",
    "::1/128, '', 0, false, ::1/128",
    "'', '', 4, false, ::1/128"
  })
  void theParametersChooseWhereToListen(
      String include, String exclude, int disabled, boolean spansHosts, String expected)
      throws IOException {
    assertThat(new Interfaces(words(include), words(exclude), disabled).choose(HOST, spansHosts))
        .isEqualTo(words(expected).stream().map(AddressesTest::subnet).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ETH0", "10.1.0.0/23"})
  void aListThatMatchesNothingIsToldWhatThereIs(String include) {
    assertThatIOException()
        .isThrownBy(() -> new Interfaces(List.of(include), List.of(), 0).choose(HOST, true))
        .withMessageContainingAll(include, "eth0 10.1.2.3/20");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"10.0.0.0/33", "10.0.0.0/", "/8", "eth0/8", "::/129", "1.2.3.4/-1", "a b"})
  void aMalformedEntryIsRefused(String entry) {
    assertThat(Interfaces.areWellFormed(List.of("eth0", entry))).isFalse();
  }

  @Test
  void placesOnOurNetworksComeFirstAndOurOwnLast() {
    List<Subnet> own = HOST.stream().map(Local::subnet).toList();
    assertThat(Interfaces.likeliestFirst(places("172.17.0.1", "192.168.0.9", "10.1.9.9"), own))
        .isEqualTo(places("10.1.9.9", "192.168.0.9", "172.17.0.1"));
  }

  @Test
  void aPublishedAddressIsReadBackOrRefused() throws IOException {
    Address address = new Address(-5, places("10.1.9.9", "fd00::3", "192.168.0.9"));
    assertThat(Address.decode(address.encode())).isEqualTo(address);
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
      byte[] bytes = Arrays.copyOf(address.encode(), random.nextInt(1, 60));
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        assertThat(Address.decode(bytes).encode()).isEqualTo(bytes);
      } catch (IOException _) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 4999);
    byte[] tooMany = new Address(1, Collections.nCopies(17, address.places().get(0))).encode();
    assertThatIOException().isThrownBy(() -> Address.decode(tooMany)).withMessageContaining("16");
  }

  private static Subnet subnet(String text) {
    return Subnet.parse(text).orElseThrow();
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }

  private static List<InetSocketAddress> places(String... addresses) {
    return Stream.of(addresses)
        .map(address -> new InetSocketAddress(InetAddress.ofLiteral(address), 60_000))
        .toList();
  }
}
