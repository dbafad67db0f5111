import mpi.*;

/** Groups, communicators and topologies. */
final class Structures extends MPI {
  private final Intracomm world;
  private final int rank;

  Structures(Intracomm world) {
    this.world = world;
    rank = world.Rank();
  }

  void run() {
    groups();
    communicators();
    topologies();
    Check.equal(COMM_SELF.Size(), 1);
    world.Attr_delete(TAG_UB);
    Check.equal(world.Attr_get(TAG_UB), Integer.MAX_VALUE);
    Errorhandler_set(ERRORS_ARE_FATAL);
    Check.equal(Errorhandler_get(), ERRORS_ARE_FATAL);
    Check.equal(Initialized() && isMainThread() && Wtime() <= Wtime(), true);
  }

  private void groups() {
    Group all = world.Group();
    Group odd = all.Range_incl(new int[][] {{3, 1, -2}});
    Group even = all.Excl(Check.ints(1, 3));
    Check.equal(odd.Rank(), rank % 2 == 0 ? UNDEFINED : rank == 3 ? 0 : 1);
    Check.equal(Group.Translate_ranks(all, Check.ints(0, 1, 3), odd), Check.ints(UNDEFINED, 1, 0));
    Check.equal(Group.Compare(Group.Union(odd, even), all), SIMILAR);
    Check.equal(Group.Compare(Group.Difference(all, odd), even), IDENT);
    Check.equal(Group.Compare(Group.Intersection(odd, even), GROUP_EMPTY), IDENT);
    Check.equal(Group.Compare(all.Range_excl(new int[][] {{0, 0, 1}}), odd), UNEQUAL);
    Intracomm made = world.Create(odd);
    Check.equal(made.Rank(), odd.Rank());
    if (made.Rank() == UNDEFINED) {
      Check.refused("not in it", made::Barrier);
    }
  }

  /** MPJ Express's Split throws for UNDEFINED. */
  private void communicators() {
    Intracomm some = world.Split(rank == 0 ? UNDEFINED : 5, -rank);
    Check.equal(some == null ? 3 : some.Rank(), 3 - rank);
    Intracomm copy = (Intracomm) world.clone();
    Check.equal(Comm.Compare(copy, world), CONGRUENT);
    copy.Free();
    Check.refused("freed", copy::Barrier);

    Intercomm both = world.Create_intercomm(world.Split(rank % 2, 0), 0, 1 - rank % 2, 7);
    Intercomm inter = (Intercomm) both.clone();
    Check.equal(inter.Test_inter() && inter.Remote_size() == inter.Remote_group().Size(), true);
    Object[] name = {"rank " + rank};
    inter.Sendrecv_replace(name, 0, 1, OBJECT, inter.Rank(), 0, inter.Rank(), 0);
    Check.equal(name[0], "rank " + (rank ^ 1));
    Check.equal(inter.Merge(rank % 2 == 0).Rank(), Check.ints(2, 0, 3, 1)[rank]);
  }

  private void topologies() {
    int[] dims = new int[2];
    Cartcomm.Dims_create(4, dims);
    Cartcomm grid = (Cartcomm) world.Create_cart(dims, new boolean[] {true, false}, true).clone();
    Check.equal(grid.Topo_test(), CART);
    Check.equal(grid.Get().coords, Check.ints(rank / 2, rank % 2));
    Check.equal(grid.Rank(Check.ints(-1, 1)), 3);
    Check.equal(grid.Sub(new boolean[] {true, false}).Rank(), rank / 2);
    Check.equal(grid.Map(Check.ints(3), new boolean[1]), rank < 3 ? rank : UNDEFINED);
    Graphcomm graph = world.Create_graph(Check.ints(2, 3, 4), Check.ints(1, 2, 0, 0), false);
    Check.equal(graph == null, rank == 3);
    if (graph != null) {
      Check.equal(graph.Topo_test(), GRAPH);
      Check.equal(graph.Neighbours(0), Check.ints(1, 2));
      Check.equal(graph.Get().edges, Check.ints(1, 2, 0, 0));
    }
    Check.equal(world.Topo_test(), UNDEFINED);
  }
}
