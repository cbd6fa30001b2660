from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from projects.forms import SignInForm
from projects.views import accounts, jobs, passwords, projects

sign_in = LoginView.as_view(template_name="projects/sign_in.html", form_class=SignInForm)
reset_password = passwords.ResetPassword.as_view()

urlpatterns = [
    path("", projects.home, name="home"),
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-in/<slug:secret>/", accounts.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("setup/<slug:secret>/", accounts.first_admin, name="first-admin"),
    path("invite/<slug:secret>/", accounts.invitation, name="invitation"),
    path("account/", accounts.account, name="account"),
    path("account/name/", accounts.rename_account, name="rename-account"),
    path("account/password/", passwords.ChangePassword.as_view(), name="password"),
    path("reset/", passwords.forgotten_password, name="forgotten-password"),
    path("reset/<slug:uidb64>/<slug:token>/", reset_password, name="reset-password"),
    path("account/tokens/<id:id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("projects/<id:id>/edit/", projects.edit_project, name="edit-project"),
    path("projects/<id:id>/delete/", projects.delete_project, name="delete-project"),
    path("projects/<id:id>/people/", projects.people, name="people"),
    path("memberships/<id:id>/", projects.change_membership, name="membership"),
    path("invitations/<id:id>/revoke/", projects.revoke_invitation, name="revoke-invitation"),
    path("jobs/<id:id>/", jobs.job_progress, name="job"),
    path("jobs/<id:id>/retry/", jobs.retry_job, name="retry-job"),
    path("jobs/<id:id>/cancel/", jobs.cancel_job, name="cancel-job"),
]
