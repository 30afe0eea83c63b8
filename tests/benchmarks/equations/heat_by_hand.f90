! heat.luc in MPI: blocks of columns, and two grids that take turns.
program heat
  use mpi
  implicit none
  integer, parameter :: n = 801, steps = 12000, middle = 400
  real(8), allocatable :: u(:, :), next(:, :), spare(:, :)
  integer :: rank, ranks, first, last, below, above, i, j, t, code

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  first = 1 + rank*(n - 1)/ranks
  last = (rank + 1)*(n - 1)/ranks
  below = merge(MPI_PROC_NULL, rank - 1, rank == 0)
  above = merge(MPI_PROC_NULL, rank + 1, rank == ranks - 1)
  allocate (u(0:n, first - 1:last + 1))
  do j = first - 1, last + 1
    do i = 0, n
      u(i, j) = 0.01d0*mod(i*j + 3*i, 101)
    end do
  end do
  next = u
  do t = 1, steps
    call MPI_Sendrecv(u(0, last), n + 1, MPI_DOUBLE_PRECISION, above, 1, u(0, first - 1), n + 1, &
                      MPI_DOUBLE_PRECISION, below, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    call MPI_Sendrecv(u(0, first), n + 1, MPI_DOUBLE_PRECISION, below, 2, u(0, last + 1), n + 1, &
                      MPI_DOUBLE_PRECISION, above, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    do j = first, last
      do i = 1, n - 1
        next(i, j) = 0.25d0*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
      end do
    end do
    call move_alloc(u, spare)
    call move_alloc(next, u)
    call move_alloc(spare, next)
  end do
  if (first <= middle .and. middle <= last) print '(es20.14)', u(middle, middle)
  call MPI_Finalize(code)
end program heat
