! The Fortran of the generated equations: a function that cannot fail, one with a loop, and one that
! fails outside its table.
module granules
  implicit none
contains
  pure integer(8) function mixed(a, b)
    integer(8), intent(in) :: a, b

    mixed = 0
    if (a >= 0 .and. b >= 0) mixed = mod(mod(a, 17_8)*31 + mod(b, 17_8), 17_8)
  end function mixed

  pure integer function orbit(a)
    integer(8), value :: a
    integer :: step

    orbit = 0
    do step = 1, int(abs(mod(a, 50_8)))
      orbit = orbit + mod(step*step, 7)
    end do
  end function orbit

  pure integer(8) function tabled(a)
    integer(8), intent(in) :: a
    integer, parameter :: digits(0:4) = [3, 1, 4, 1, 5]

    if (a < 0 .or. a > 200) error stop 'outside the table'
    tabled = digits(mod(a, 5_8))
  end function tabled
end module granules
