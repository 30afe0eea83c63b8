module orbits
  implicit none
contains
  ! Every eighth of the first tasks is long, so neither blocks nor turns would balance them.
  pure integer(8) function orbit(task)
    integer(8), intent(in) :: task
    integer(8) :: step

    orbit = task
    do step = 1, merge(25000000, 25000, mod(task, 8_8) == 0 .and. task < 300)
      orbit = mod(orbit*48271 + step, 2147483647_8)
    end do
  end function orbit
end module orbits
